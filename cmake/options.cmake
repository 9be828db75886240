# The user's choices, and what follows from them: the spaces that this build has.

# Sets `variable` to its value in lower case and without stray spaces, or stops with the choices.
function(cohort_choose variable)
  if(DEFINED CACHE{${variable}})
    set_property(CACHE ${variable} PROPERTY STRINGS ${ARGN})
  endif()
  string(STRIP "${${variable}}" value)
  string(TOLOWER "${value}" value)
  if(NOT value IN_LIST ARGN)
    list(JOIN ARGN ", " choices)
    message(FATAL_ERROR "${variable} is '${${variable}}'. Choose one of: ${choices}.")
  endif()
  set(${variable} ${value} PARENT_SCOPE)
endfunction()

set(COHORT_BACKEND openmp CACHE STRING "The default execution space")
cohort_choose(COHORT_BACKEND serial openmp cuda hip emulated)

option(COHORT_CHECKS "Check indices, memory spaces and nesting at run time" OFF)
option(COHORT_ALIGN_COMPLEX "Align a complex number to its whole size" ON)
option(COHORT_RELOCATABLE_DEVICE_CODE "Let CUDA kernels call functions of other files" OFF)
option(COHORT_BUILD_TESTS "Build the tests and the examples" ${PROJECT_IS_TOP_LEVEL})
option(COHORT_TEST_PYTHON "With the tests, build and import Python modules" OFF)
option(COHORT_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(COHORT_INSTALL_KOKKOS_PACKAGE "Install a package for find_package(Kokkos)" OFF)
option(COHORT_WARNINGS_AS_ERRORS "Treat warnings in Cohort's own code as errors" OFF)
set(COHORT_TEST_FILTER "" CACHE STRING
  "Build only the tests and examples whose file name matches this regular expression")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

# Cohort has no C++ modules, and newer CMake would scan every file for them.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_EXTENSIONS OFF)

foreach(space IN ITEMS Serial OpenMP Cuda HIP Emulated)
  string(TOUPPER ${space} name)
  string(TOLOWER ${space} backend)
  if(backend STREQUAL COHORT_BACKEND)
    set(COHORT_ENABLE_${name} ON)
    set(COHORT_DEFAULT_SPACE ${space})
  else()
    set(COHORT_ENABLE_${name} OFF)
  endif()
endforeach()
set(COHORT_ENABLE_SERIAL ON)

set(cohort_uses_nvcc ${COHORT_ENABLE_CUDA})
if(COHORT_ENABLE_HIP)
  set(COHORT_HIP_PLATFORM amd CACHE STRING "Whose GPUs the HIP backend runs on")
  cohort_choose(COHORT_HIP_PLATFORM amd nvidia)
  if(COHORT_HIP_PLATFORM STREQUAL "nvidia")
    set(cohort_uses_nvcc ON)
  endif()
endif()

if(COHORT_RELOCATABLE_DEVICE_CODE AND NOT COHORT_ENABLE_CUDA)
  message(FATAL_ERROR "COHORT_RELOCATABLE_DEVICE_CODE is ON, but only the cuda backend has it.")
endif()

set(COHORT_ENABLE_GPU OFF)
if(COHORT_ENABLE_OPENMP)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
elseif(COHORT_BACKEND MATCHES "^(cuda|hip|emulated)$")
  set(COHORT_ENABLE_GPU ON)
  if(NOT DEFINED CACHE{COHORT_ENABLE_OPENMP} OR "$CACHE{COHORT_ENABLE_OPENMP}")
    find_package(OpenMP COMPONENTS CXX)
    set(COHORT_ENABLE_OPENMP ${OpenMP_CXX_FOUND})
  endif()
  if("$CACHE{COHORT_ENABLE_OPENMP}" AND NOT COHORT_ENABLE_OPENMP)
    message(FATAL_ERROR "COHORT_ENABLE_OPENMP is ON, but ${CMAKE_CXX_COMPILER} has no OpenMP. "
      "Install its OpenMP runtime, or pass -DCOHORT_ENABLE_OPENMP=OFF.")
  endif()
endif()

set(COHORT_DEFAULT_HOST_SPACE Serial)
if(COHORT_ENABLE_OPENMP)
  set(COHORT_DEFAULT_HOST_SPACE OpenMP)
endif()
message(STATUS
  "Cohort ${PROJECT_VERSION}: ${COHORT_DEFAULT_SPACE}, with ${COHORT_DEFAULT_HOST_SPACE} on the host")
