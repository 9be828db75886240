# A project written for Kokkos, which takes it in one of three ways. run.cmake drives it.
cmake_minimum_required(VERSION 3.16)
project(app LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

if(WAY STREQUAL "subdirectory")
  add_subdirectory(kokkos)
elseif(WAY STREQUAL "fetched")
  include(FetchContent)
  FetchContent_Declare(Kokkos SOURCE_DIR "${CMAKE_SOURCE_DIR}/kokkos")
  FetchContent_MakeAvailable(Kokkos)
else()
  find_package(Kokkos ${REQUEST} REQUIRED)
  include("${Kokkos_DIR}/KokkosConfigCommon.cmake")
  kokkos_compilation(PROJECT)
endif()

# A child whose sources are in this project's build folder.
file(WRITE "${PROJECT_BINARY_DIR}/CMakeLists.txt" "")
add_subdirectory("${PROJECT_BINARY_DIR}" generated)

kokkos_check(DEVICES Serial)
kokkos_check(DEVICES OpenMP RETURN_VALUE has_openmp)
message(STATUS "Kokkos ${Kokkos_VERSION} [${Kokkos_DEVICES}] [${Kokkos_ARCH}] OpenMP ${has_openmp}")

add_executable(app app.cpp)
target_link_libraries(app Kokkos::kokkoscore Kokkos::kokkoscontainers)
get_target_property(options Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
target_compile_options(app PRIVATE ${options})
message(STATUS "Options: ${options}")

# The options of a compile command for use outside CMake, which seeks the library among the headers.
get_target_property(folders Kokkos::kokkoscore INTERFACE_INCLUDE_DIRECTORIES)
file(GENERATE OUTPUT own_options CONTENT "${options}")
file(GENERATE OUTPUT own_folders CONTENT "${folders}")

if(WAY STREQUAL "subdirectory")
  target_link_libraries(app kokkos)
endif()

# CMake refuses to export this unless what it links is exported too.
add_library(kernels INTERFACE)
target_link_libraries(kernels INTERFACE Kokkos::kokkos Kokkos::kokkoscore)
install(TARGETS kernels EXPORT kernels)
install(EXPORT kernels DESTINATION share/kernels)
