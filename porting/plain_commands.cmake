# What a compile command written outside CMake needs from the build tree: Kokkos's libraries, which
# it seeks in the include folders, and for CUDA an nvcc_wrapper. install.cmake installs their like.

string(REPLACE _LIBRARY "" kind ${cohort_library_type})
set(library_suffix ${CMAKE_${kind}_LIBRARY_SUFFIX})
foreach(name IN LISTS libraries)
  add_custom_command(TARGET cohort POST_BUILD VERBATIM COMMAND "${CMAKE_COMMAND}" -E create_symlink
    $<TARGET_LINKER_FILE:cohort> "${generated_dir}/lib${name}${library_suffix}")
endforeach()

if(COHORT_ENABLE_CUDA)
  list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE wrapper_compile_flags)
  set(wrapper_link_flags "-L${CUDAToolkit_LIBRARY_DIR}" -lcudart_static -ldl -lrt -pthread)
  if(BUILD_SHARED_LIBS)
    set(wrapper_link_flags "-L${CUDAToolkit_LIBRARY_DIR}" -lcudart)
  endif()
  if(COHORT_ENABLE_OPENMP)
    list(APPEND wrapper_compile_flags ${OpenMP_CXX_FLAGS})
    list(APPEND wrapper_link_flags ${OpenMP_CXX_FLAGS})
  endif()
  set(wrapper "${PROJECT_BINARY_DIR}/porting/bin/nvcc_wrapper")
  set(launcher_dir "${PROJECT_SOURCE_DIR}/cmake")
  configure_file(porting/nvcc_wrapper.sh "${wrapper}" @ONLY)
  # The source tree's bin/nvcc_wrapper knows no build, so this option leads it here.
  target_compile_options(cohort_kokkoscore INTERFACE
    "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:-DCOHORT_NVCC_WRAPPER=${wrapper}>>")
endif()
