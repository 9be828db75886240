# Lets this folder stand in for a Kokkos source tree: adds Cohort, configured by Kokkos's options.
cmake_minimum_required(VERSION 3.25)
include(version.cmake)
project(Kokkos VERSION ${cohort_kokkos_version} LANGUAGES CXX)

foreach(name IN ITEMS THREADS HPX SYCL OPENMPTARGET OPENACC)
  if(Kokkos_ENABLE_${name})
    message(FATAL_ERROR "Kokkos_ENABLE_${name} is ON, but Cohort has no such backend. Turn it off, "
      "and choose among Kokkos_ENABLE_SERIAL, _OPENMP, _CUDA and _HIP.")
  endif()
endforeach()

# Unlike the options that are ignored, these change what a program may do.
if(Kokkos_ENABLE_CUDA AND Kokkos_ENABLE_CUDA_UVM)
  message(FATAL_ERROR "Kokkos_ENABLE_CUDA_UVM is ON, but Cohort's default memory is the device's. "
    "Turn it off, and put the Views that the host reads in Kokkos::SharedSpace.")
endif()
if(Kokkos_ENABLE_HIP AND Kokkos_ENABLE_HIP_RELOCATABLE_DEVICE_CODE)
  message(FATAL_ERROR "Kokkos_ENABLE_HIP_RELOCATABLE_DEVICE_CODE is ON, but Cohort has relocatable "
    "device code only for CUDA. Turn it off, and define device functions in headers.")
endif()

# The choice stays out of the cache, so that it follows a later change of the options.
set(COHORT_BACKEND "" CACHE STRING "The default execution space; if empty, Kokkos_ENABLE_* choose")
if(COHORT_BACKEND STREQUAL "")
  set(COHORT_BACKEND serial)
  foreach(name IN ITEMS OPENMP HIP CUDA)
    if(Kokkos_ENABLE_${name})
      string(TOLOWER ${name} COHORT_BACKEND)
    endif()
  endforeach()
  set(COHORT_ENABLE_OPENMP "${Kokkos_ENABLE_OPENMP}" CACHE INTERNAL "")
endif()

if(Kokkos_ENABLE_DEBUG_BOUNDS_CHECK)
  set(COHORT_CHECKS ON)
endif()

if(Kokkos_ENABLE_CUDA AND Kokkos_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE)
  set(COHORT_RELOCATABLE_DEVICE_CODE ON)
endif()
if(DEFINED Kokkos_ENABLE_COMPLEX_ALIGN)
  set(COHORT_ALIGN_COMPLEX ${Kokkos_ENABLE_COMPLEX_ALIGN})
endif()

include(architectures.cmake)
cohort_read_kokkos_architectures(cuda_targets hip_targets cohort_cpu_names host_flags)
if(cuda_targets)
  set(CMAKE_CUDA_ARCHITECTURES ${cuda_targets})
endif()
if(hip_targets)
  set(CMAKE_HIP_ARCHITECTURES ${hip_targets})
endif()

# A project that exports its own targets needs the ones that they link to be installed too.
option(COHORT_INSTALL_KOKKOS_PACKAGE "Install a package for find_package(Kokkos)" ON)

# This folder may be a link, whose parent is not Cohort.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" porting_dir)
cmake_path(GET porting_dir PARENT_PATH cohort_dir)
if(NOT TARGET cohort_porting)
  add_subdirectory("${cohort_dir}" cohort)
endif()
foreach(target IN ITEMS cohort_porting cohort_kokkoscore)
  target_compile_options(${target} INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>")
endforeach()

include("${cohort_BINARY_DIR}/porting/KokkosConfigCommon.cmake")
foreach(name IN ITEMS OPENMP CUDA HIP)
  if(Kokkos_ENABLE_${name} AND NOT name IN_LIST Kokkos_DEVICES)
    message(FATAL_ERROR "Kokkos_ENABLE_${name} is ON, but this Cohort has only ${Kokkos_DEVICES}. "
      "Choose one GPU backend at most, and leave COHORT_BACKEND empty.")
  endif()
endforeach()

# Makefile.kokkos configures this folder by itself, and asks what the program must be compiled with.
if(PROJECT_IS_TOP_LEVEL)
  if("OPENMP" IN_LIST Kokkos_DEVICES)
    list(APPEND host_flags ${OpenMP_CXX_FLAGS})
  endif()
  list(JOIN host_flags " " text)
  set(text "cohort_host_flags := ${text}\n")
  if("CUDA" IN_LIST Kokkos_DEVICES)
    string(APPEND text "export COHORT_NVCC_WRAPPER := ${CMAKE_INSTALL_PREFIX}/bin/nvcc_wrapper\n")
  endif()
  file(WRITE "${PROJECT_BINARY_DIR}/flags.mk.new" "${text}")
  return()
endif()

# Projects that hold Kokkos's sources also link its targets by their plain names.
foreach(name IN ITEMS kokkos ${cohort_kokkos_libraries})
  if(NOT TARGET ${name})
    get_target_property(target Kokkos::${name} ALIASED_TARGET)
    add_library(${name} ALIAS ${target})
  endif()
endforeach()
cohort_raise_standard(cohort_kokkoscore)

get_target_property(Kokkos_INCLUDE_DIRS_RET cohort_porting COHORT_HEADER_DIRS)
get_cmake_property(variables VARIABLES)
list(FILTER variables INCLUDE REGEX "^Kokkos_")
# A copy of an option in the caller's scope would hide what the caller later puts in the cache.
get_cmake_property(cached CACHE_VARIABLES)
list(REMOVE_ITEM variables ${cached})
return(PROPAGATE ${variables})
