# Kokkos::kokkos for existing programs: Cohort, with this folder's headers on the include path.
add_library(cohort_porting INTERFACE)
add_library(Kokkos::kokkos ALIAS cohort_porting)
target_include_directories(cohort_porting INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(cohort_porting INTERFACE cohort::cohort)

# Installed only on request, since it would hide a real Kokkos.
if(NOT COHORT_INSTALL_KOKKOS_PACKAGE)
  return()
endif()

include(CMakePackageConfigHelpers)

set(header_dir "${CMAKE_INSTALL_INCLUDEDIR}/cohort/porting")
install(DIRECTORY ./ DESTINATION "${header_dir}" FILES_MATCHING PATTERN *.hpp)

set(devices)
foreach(device IN ITEMS CUDA HIP OPENMP SERIAL)
  if(COHORT_ENABLE_${device})
    list(APPEND devices ${device})
  endif()
endforeach()

# Some programs look only in lib64, which CMake on Debian does not search.
set(library_dirs "${CMAKE_INSTALL_LIBDIR}" lib64)
list(REMOVE_DUPLICATES library_dirs)
foreach(library_dir IN LISTS library_dirs)
  set(destination "${library_dir}/cmake/Kokkos")
  string(MAKE_C_IDENTIFIER "${library_dir}" package)
  set(package "${CMAKE_CURRENT_BINARY_DIR}/${package}")
  configure_package_config_file(KokkosConfig.cmake.in "${package}/KokkosConfig.cmake"
    INSTALL_DESTINATION "${destination}" PATH_VARS cohort_package_dir header_dir
    NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
  write_basic_package_version_file("${package}/KokkosConfigVersion.cmake"
    VERSION 4.7.1 COMPATIBILITY AnyNewerVersion)
  install(DIRECTORY "${package}/" DESTINATION "${destination}")
  install(FILES kokkos_check.cmake DESTINATION "${destination}")
endforeach()
