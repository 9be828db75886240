# Makes nvcc compile whatever links cohort::cohort: for CUDA, and for HIP's NVIDIA platform.

if(CMAKE_CUDA_COMPILER AND NOT CUDAToolkit_NVCC_EXECUTABLE)
  find_program(CUDAToolkit_NVCC_EXECUTABLE "${CMAKE_CUDA_COMPILER}" REQUIRED)
  cmake_path(GET CUDAToolkit_NVCC_EXECUTABLE PARENT_PATH CUDAToolkit_ROOT)
endif()
find_package(CUDAToolkit REQUIRED)
if(CUDAToolkit_VERSION VERSION_LESS 12.0)
  message(FATAL_ERROR "Cohort needs CUDA 12.0 or later, for C++20, but ${CUDAToolkit_NVCC_EXECUTABLE} "
    "is ${CUDAToolkit_VERSION}. In a new build folder, name a newer one in CUDAToolkit_ROOT.")
endif()

set(too_old "^[0-6]?[0-9](-|$)")
set(architectures ${CMAKE_CUDA_ARCHITECTURES})
if(NOT architectures)
  set(architectures $ENV{CUDAARCHS})
endif()
if(NOT architectures OR architectures STREQUAL "native")
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE cards RESULT_VARIABLE failed ERROR_QUIET)
  if(failed AND architectures)
    message(FATAL_ERROR "CMAKE_CUDA_ARCHITECTURES is 'native', but nvidia-smi finds no GPU here. "
      "Write the compute capability of the GPU that will run the program, such as 90.")
  elseif(failed)
    set(cards "8.0 9.0")  # With their PTX, these run on every later card too.
  endif()
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" architectures "${cards}")
  list(TRANSFORM architectures REPLACE "\\." "")
  list(REMOVE_DUPLICATES architectures)
  # An old card that only drives the display is no reason to refuse the others.
  set(supported ${architectures})
  list(FILTER supported EXCLUDE REGEX "${too_old}")
  if(supported)
    set(architectures ${supported})
  endif()
elseif(architectures MATCHES "^all(-major)?$")
  # nvcc's own meaning of these includes cards that are too old.
  set(wanted "sm_[0-9]+")
  if(architectures STREQUAL "all-major")
    set(wanted "sm_[0-9]+0\n")
  endif()
  execute_process(COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" --list-gpu-code
    OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "${wanted}" known "${known}")
  string(REGEX MATCHALL "[0-9]+" architectures "${known}")
  list(FILTER architectures EXCLUDE REGEX "${too_old}")
  list(SORT architectures COMPARE NATURAL)
  list(POP_BACK architectures newest)
  list(TRANSFORM architectures APPEND -real)
  list(APPEND architectures ${newest})
endif()
list(JOIN architectures + targets)
if(NOT targets MATCHES "^([0-9]+[af]?(-real|-virtual)?(\\+|$))+$")
  message(FATAL_ERROR "CMAKE_CUDA_ARCHITECTURES is '${architectures}'. "
    "Write compute capabilities such as 90 or \"80-real;90\", or native, all or all-major.")
endif()
foreach(architecture IN LISTS architectures)
  if(architecture MATCHES "${too_old}")
    message(FATAL_ERROR "Cohort needs a GPU of compute capability 7.0 (Volta) or later, but this "
      "build is for architecture ${architecture}. Name a newer one in CMAKE_CUDA_ARCHITECTURES or "
      "Kokkos_ARCH_*, or choose the openmp backend.")
  endif()
endforeach()
message(STATUS "Cohort: ${CUDAToolkit_NVCC_EXECUTABLE}, for architectures ${architectures}")

set(cohort_gpu_architectures ${architectures})
set(cohort_launcher_flags -DCOHORT_NVCC_TARGETS=${targets})
if(COHORT_RELOCATABLE_DEVICE_CODE)
  list(APPEND cohort_launcher_flags -rdc=true)
endif()
target_compile_options(cohort INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${cohort_launcher_flags}>")
target_link_options(cohort INTERFACE "$<$<LINK_LANGUAGE:CXX>:${cohort_launcher_flags}>")

# A project's own .cu files reach nvcc without the launcher.
target_compile_options(cohort INTERFACE
  "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--extended-lambda;--expt-relaxed-constexpr>")
if(COHORT_ENABLE_OPENMP)
  target_compile_options(cohort INTERFACE
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${OpenMP_CXX_FLAGS}>")
endif()

# A kernel is known only to the copy of the runtime that its own binary registered it with, so a
# shared Cohort must share the runtime too.
if(BUILD_SHARED_LIBS)
  target_link_libraries(cohort PUBLIC CUDA::cudart)
else()
  target_link_libraries(cohort PUBLIC CUDA::cudart_static)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/nvcc_launcher.cmake")
cohort_use_nvcc_launcher("${CUDAToolkit_NVCC_EXECUTABLE}")
