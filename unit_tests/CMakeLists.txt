# One suite for every backend, in one process: starting a GPU is slow.
find_package(GTest CONFIG REQUIRED)

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_compile_definitions(COHORT_TEST_SANITIZER)
endif()

set(patterns algorithms atomics containers graph launch md numerics plan porting ragged runtime scratch
  shape team view)
if(COHORT_ENABLE_CUDA OR COHORT_ENABLE_HIP)
  list(APPEND patterns native)
elseif(COHORT_ENABLE_EMULATED)
  list(APPEND patterns emulated)
endif()
list(TRANSFORM patterns APPEND /*_test.cpp)
cohort_test_files(sources ${patterns})

# nvcc 12.0 loses designated initializers, which this plain C++ is full of, so it does not see it.
if(cohort_uses_nvcc AND "plan/plan_test.cpp" IN_LIST sources)
  add_library(plan_test OBJECT plan/plan_test.cpp)
  target_compile_features(plan_test PRIVATE cxx_std_20)
  target_include_directories(plan_test PRIVATE . "${cohort_include_dir}")
  target_link_libraries(plan_test PRIVATE GTest::gmock)
  list(TRANSFORM sources REPLACE "^plan/plan_test.cpp$" "$<TARGET_OBJECTS:plan_test>")
endif()

if(sources)
  cohort_add_program(cohort_tests main.cpp ${sources})
  target_link_libraries(cohort_tests PRIVATE Kokkos::kokkos GTest::gmock GTest::gtest)
  target_include_directories(cohort_tests PRIVATE .)
  # Most of a file's time goes on headers and on kernels that all files share. Those left out here
  # need a translation unit of their own.
  set_target_properties(cohort_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 9)
  # A Kokkos header in a batch's first file would otherwise turn the traits off for all its files.
  set_target_properties(cohort_tests PROPERTIES
    UNITY_BUILD_CODE_BEFORE_INCLUDE "#define COHORT_TRUST_TRAITS 1")
  set_source_files_properties(main.cpp porting/porting_test.cpp numerics/utilities_test.cpp
    porting/program_names_test.cpp native/vendor_half_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  cohort_add_device_runs(suite COMMAND cohort_tests --gtest_brief=1)

  if(COHORT_ENABLE_CUDA OR COHORT_ENABLE_HIP)
    target_compile_definitions(cohort_tests PRIVATE
      COHORT_TEST_HALF_HEADER="$<IF:$<BOOL:${cohort_uses_nvcc}>,cuda_fp16.h,hip/hip_fp16.h>"
      COHORT_TEST_BHALF_HEADER="$<IF:$<BOOL:${cohort_uses_nvcc}>,cuda_bf16.h,hip/hip_bfloat16.h>")
    set_tests_properties(suite PROPERTIES RUN_SERIAL ON)  # Some tests take all the card's memory.
    add_test(NAME no_device_is_reported COMMAND cohort_tests)
    set_tests_properties(no_device_is_reported PROPERTIES
      ENVIRONMENT "CUDA_VISIBLE_DEVICES=-1;HIP_VISIBLE_DEVICES=-1"
      PASS_REGULAR_EXPRESSION "there is no usable GPU.*SKIPPED")
  endif()

  # A missing barrier may show in only one order of the threads.
  if(COHORT_ENABLE_EMULATED)
    foreach(order IN ITEMS reverse 1)
      cohort_add_device_runs(suite.order_${order}
        COMMAND cohort_tests --gtest_brief=1
          "--gtest_filter=Collective*:Scratch*:Team*:*/Collective*:*/Scratch*:*/Team*:-ScratchLimit.*"
        ENVIRONMENT COHORT_EMULATED_ORDER=${order})
    endforeach()
    foreach(order IN ITEMS late immediate 1)
      cohort_add_run(suite.streams_${order}.three_devices
        COMMAND cohort_tests --gtest_brief=1 "--gtest_filter=Stream*"
        ENVIRONMENT COHORT_EMULATED_DEVICE=h100,mi250x,h100 COHORT_EMULATED_STREAMS=${order})
    endforeach()
  endif()
endif()

# Makes each source a program and a test. Further arguments are libraries to link.
function(cohort_add_test_programs sources)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    cohort_add_program(${name} ${source})
    target_link_libraries(${name} PRIVATE ${ARGN})
    target_include_directories(${name} PRIVATE .)
    cohort_add_run(${name} COMMAND ${name} --gtest_brief=1)
  endforeach()
endfunction()

# Tests that need a process to themselves have their own main.
cohort_test_files(sources standalone/*_test.cpp)
if(COHORT_BACKEND MATCHES "serial|hip" AND COHORT_TEST_FILTER STREQUAL "")
  # These backends share its code with the others, so they build it only when a filter asks.
  list(REMOVE_ITEM sources standalone/profiling_test.cpp)
endif()
if(COHORT_BACKEND MATCHES "cuda|hip" OR CMAKE_CXX_FLAGS MATCHES "-fsanitize" OR COHORT_CHECKS)
  # It is about the code that a host's plain release build gets.
  list(REMOVE_ITEM sources standalone/host_optimiser_test.cpp)
endif()
if(COHORT_BACKEND MATCHES "cuda|hip" OR CMAKE_CROSSCOMPILING)
  # It is built for this machine's processor, and these programs often run on another.
  list(REMOVE_ITEM sources standalone/simd_native_test.cpp)
endif()
cohort_add_test_programs("${sources}" Kokkos::kokkos GTest::gmock GTest::gtest)
if(TARGET quad_precision_test AND COHORT_BACKEND MATCHES "serial|openmp|emulated"
    AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_target_properties(quad_precision_test PROPERTIES CXX_EXTENSIONS ON)
  target_compile_definitions(quad_precision_test PRIVATE KOKKOS_ENABLE_LIBQUADMATH)
  target_link_libraries(quad_precision_test PRIVATE quadmath)
endif()
if(TARGET concurrency_test AND COHORT_BACKEND MATCHES "cuda|hip")
  # It watches the card's free memory, which other tests would change.
  set_tests_properties(concurrency_test PROPERTIES RUN_SERIAL ON)
endif()
if(TARGET simd_native_test)
  target_compile_options(simd_native_test PRIVATE -march=native)
endif()
if(TARGET host_optimiser_test)
  target_compile_options(host_optimiser_test PRIVATE -O2)
endif()
if(TARGET finite_math_test)
  target_compile_options(finite_math_test PRIVATE -ffinite-math-only)
endif()

if(TARGET profiling_test)
  add_library(recorder MODULE standalone/tool/recorder.cpp)
  target_compile_features(recorder PRIVATE cxx_std_20)
  add_dependencies(profiling_test recorder)
  target_compile_options(recorder PRIVATE -O0)
  target_compile_options(profiling_test PRIVATE -O0)
  target_compile_definitions(profiling_test PRIVATE RECORDER="$<TARGET_FILE:recorder>")
  target_link_libraries(profiling_test PRIVATE ${CMAKE_DL_LIBS})
  if(COHORT_ENABLE_CUDA OR COHORT_ENABLE_HIP)
    target_compile_definitions(profiling_test PRIVATE WITH_NATIVE_KERNELS)
  endif()
  if(COHORT_ENABLE_CUDA)
    target_sources(recorder PRIVATE standalone/tool/nvtx_recorder.cpp)
    target_link_libraries(recorder PRIVATE CUDA::toolkit)
    target_compile_definitions(profiling_test PRIVATE NVTX_RECORDER=RECORDER)
  endif()
endif()

# Whether Cohort is static or shared. A vendor's runtime would add copies of its own state.
cohort_test_files(sources shared_objects/*_test.cpp)
if(sources AND NOT COHORT_ENABLE_CUDA AND NOT COHORT_ENABLE_HIP)
  foreach(name IN ITEMS first_library second_library)
    add_library(${name} SHARED shared_objects/library.cpp)
    target_link_libraries(${name} PRIVATE cohort::cohort)
    target_compile_definitions(${name} PRIVATE LIBRARY_NAME=${name})
    set_target_properties(${name} PROPERTIES
      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    cohort_warnings(${name})
  endforeach()
  cohort_add_test_programs("${sources}" first_library second_library GTest::gmock GTest::gtest)
  # Each has a copy of a static Cohort, which the loader must resolve to one.
  set_property(TEST shared_objects_test APPEND PROPERTY
    ENVIRONMENT ASAN_OPTIONS=detect_odr_violation=0)
endif()

# Programs of their own, so that the suite does not need the run-time compiler. One needs no device.
cohort_test_files(sources native/rtc/*_test.cpp)
if(TARGET cohort::rtc)
  cohort_add_test_programs("${sources}" cohort::rtc GTest::gmock GTest::gtest_main)
endif()
if(TARGET rtc_compile_test)
  target_compile_definitions(rtc_compile_test PRIVATE
    COHORT_TEST_ARCHITECTURE="$<IF:$<BOOL:${cohort_uses_nvcc}>,sm_90,gfx90a>")
endif()
if(TARGET rtc_launch_test)
  target_sources(rtc_launch_test PRIVATE main.cpp)
endif()

# For clang-tidy.
add_library(inspected_kernels OBJECT EXCLUDE_FROM_ALL
  codegen/early_start.cpp codegen/shared_loads.cpp)
target_link_libraries(inspected_kernels PRIVATE cohort::cohort)
if(COHORT_ENABLE_CUDA AND "codegen/shared_loads" MATCHES "${COHORT_TEST_FILTER}")
  add_test(NAME shared_loads COMMAND "${CMAKE_COMMAND}" "-DNVCC=${CUDAToolkit_NVCC_EXECUTABLE}"
    "-DINCLUDE=${cohort_include_dir}" -P "${CMAKE_CURRENT_SOURCE_DIR}/codegen/shared_loads.cmake")
endif()
if(COHORT_ENABLE_CUDA AND "codegen/early_start" MATCHES "${COHORT_TEST_FILTER}")
  find_program(COHORT_NVDISASM nvdisasm HINTS "${CUDAToolkit_BIN_DIR}")
  add_test(NAME early_start COMMAND "${CMAKE_COMMAND}" "-DNVCC=${CUDAToolkit_NVCC_EXECUTABLE}"
    "-DNVDISASM=${COHORT_NVDISASM}" "-DINCLUDE=${cohort_include_dir}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/codegen/early_start.cmake")
  if(NOT COHORT_NVDISASM)
    set_tests_properties(early_start PROPERTIES DISABLED ON)
  endif()
endif()

# The emulated GPU has both kinds of memory, and gdb can read them.
cohort_test_files(sources debugger/views.cpp)
if(sources AND COHORT_ENABLE_EMULATED)
  cohort_add_program(debugged_views ${sources})
  target_compile_options(debugged_views PRIVATE -O0 -g2)
  find_program(COHORT_TEST_GDB gdb)
  cohort_add_run(gdb COMMAND "${CMAKE_COMMAND}" "-DGDB=${COHORT_TEST_GDB}"
    "-DSCRIPT=${PROJECT_SOURCE_DIR}/debugger/cohort_gdb.py" -DPROGRAM=$<TARGET_FILE:debugged_views>
    -P "${CMAKE_CURRENT_SOURCE_DIR}/debugger/run.cmake")
  if(NOT COHORT_TEST_GDB)
    set_tests_properties(gdb PROPERTIES DISABLED ON)
  endif()
endif()

if(COHORT_TEST_PYTHON AND "python/views_test.py" MATCHES "${COHORT_TEST_FILTER}")
  add_subdirectory(python)
endif()

cohort_test_files(sources messages/*.cpp)
foreach(source IN LISTS sources)
  cohort_add_message_test(${source})
endforeach()

# A user's project. A full run also takes Cohort's sources as a subdirectory, and uses Make, where
# the backend's route to the compiler differs: OpenMP stands for the CPUs. Serial, whose library is
# the quickest to build, also fetches them, for clang.
if("packaging" MATCHES "${COHORT_TEST_FILTER}" AND PROJECT_IS_TOP_LEVEL)
  find_program(COHORT_TEST_CLANG NAMES clang++-19 clang++)
  configure_file(packaging/settings.cmake.in packaging_settings.cmake @ONLY)
  function(cohort_add_packaging_test name mode generator)
    cohort_add_run(packaging.${name} COMMAND "${CMAKE_COMMAND}" -DMODE=${mode}
      "-DGENERATOR=${generator}" "-DSETTINGS=${CMAKE_CURRENT_BINARY_DIR}/packaging_settings.cmake"
      -P "${CMAKE_CURRENT_SOURCE_DIR}/packaging/run.cmake")
  endfunction()

  if(COHORT_BACKEND MATCHES "serial|openmp|cuda")
    cohort_add_run(packaging.as_kokkos COMMAND "${CMAKE_COMMAND}" -DBACKEND=${COHORT_BACKEND}
      "-DSETTINGS=${CMAKE_CURRENT_BINARY_DIR}/packaging_settings.cmake"
      -P "${CMAKE_CURRENT_SOURCE_DIR}/source_tree/run.cmake")
  endif()
  cohort_add_packaging_test(installed installed "${CMAKE_GENERATOR}")

  find_program(COHORT_TEST_PKG_CONFIG pkg-config)
  cohort_add_run(packaging.pkg_config COMMAND "${CMAKE_COMMAND}"
    "-DPKG_CONFIG=${COHORT_TEST_PKG_CONFIG}"
    "-DSETTINGS=${CMAKE_CURRENT_BINARY_DIR}/packaging_settings.cmake"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/packaging/pkg_config.cmake")
  if(NOT COHORT_TEST_PKG_CONFIG)
    set_tests_properties(packaging.pkg_config PROPERTIES DISABLED ON)
  endif()

  if(COHORT_BACKEND MATCHES "openmp|cuda")
    cohort_add_packaging_test(subdirectory subdirectory "Unix Makefiles")
  endif()
  if(COHORT_BACKEND STREQUAL "serial")
    cohort_add_packaging_test(fetched fetched "${CMAKE_GENERATOR}")
    if(NOT COHORT_TEST_CLANG OR NOT EXISTS "${PROJECT_SOURCE_DIR}/.git")
      set_tests_properties(packaging.fetched PROPERTIES DISABLED ON)
    endif()
  endif()
endif()
