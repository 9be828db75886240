# The compiled library and the target that users link, cohort::cohort.

# Turns on the warnings that Cohort's own code is held to.
function(cohort_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow
    $<$<BOOL:${COHORT_WARNINGS_AS_ERRORS}>:-Werror>)
  if(COHORT_WARNINGS_AS_ERRORS AND cohort_uses_nvcc AND NOT target MATCHES "^cohort(_rtc)?$")
    target_compile_options(${target} PRIVATE --Werror=all-warnings)
  endif()
endfunction()

# Links give the shallow source tree the include paths of an install.
set(cohort_header_folders core backends algorithms containers python)
set(cohort_include_dir "${PROJECT_BINARY_DIR}/include")
set(cohort_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/cohort")
if(COHORT_ENABLE_GPU)
  set(cohort_gpu_spaces
    "template <>\ninline constexpr bool detail::runs_on_gpu<${COHORT_DEFAULT_SPACE}> = true;\n")
endif()
configure_file(cmake/config.hpp.in "${cohort_include_dir}/cohort/config.hpp")
foreach(entry IN ITEMS cohort.hpp rtc.hpp ${cohort_header_folders})
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${entry}" "${cohort_include_dir}/cohort/${entry}" SYMBOLIC)
endforeach()

set(folders core backends/host backends/serial algorithms containers)
if(COHORT_ENABLE_OPENMP)
  list(APPEND folders backends/openmp)
endif()
if(COHORT_ENABLE_GPU)
  list(APPEND folders backends/gpu backends/${COHORT_BACKEND})
endif()
list(TRANSFORM folders APPEND /*.cpp)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ${folders})
list(FILTER sources EXCLUDE REGEX /rtc/)  # They are a library of their own.
if(COHORT_ENABLE_EMULATED)
  list(REMOVE_ITEM sources backends/gpu/vendor/runtime.cpp backends/gpu/vendor/graph.cpp)
endif()

add_library(cohort ${sources})
add_library(cohort::cohort ALIAS cohort)
set_target_properties(cohort PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET default  # Shared objects must all find the one copy of its state.
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 16
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(cohort PUBLIC cxx_std_20)
target_include_directories(cohort PUBLIC
  "$<BUILD_INTERFACE:${cohort_include_dir}>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
cohort_warnings(cohort)
get_target_property(cohort_library_type cohort TYPE)

find_package(Threads REQUIRED)
target_link_libraries(cohort PUBLIC Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
if(COHORT_ENABLE_OPENMP)
  target_link_libraries(cohort PUBLIC OpenMP::OpenMP_CXX)
endif()

if(COHORT_ENABLE_EMULATED)
  find_package(Boost CONFIG QUIET COMPONENTS context)
  if(NOT TARGET Boost::context)
    message(FATAL_ERROR "The emulated backend needs Boost.Context, which was not found. Install "
      "libboost-context-dev on Debian or Ubuntu, or boost-devel on Fedora; or set Boost_ROOT.")
  endif()
  target_link_libraries(cohort PRIVATE Boost::context)
  # It runs at every use of scratch, and a Debug build is for the program's own code.
  set_source_files_properties(backends/emulated/race_check.cpp PROPERTIES
    COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)
endif()
if(COHORT_ENABLE_HIP)
  include(cmake/hip.cmake)
endif()
if(cohort_uses_nvcc)
  include(cmake/nvcc.cmake)
endif()
