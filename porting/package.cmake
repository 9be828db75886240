# Kokkos::kokkos for existing programs: Cohort, with the Kokkos_*.hpp headers on the include path.

# The sources sort the headers by subject. An install has them all in one folder.
set(source_dirs core containers algorithms)
list(TRANSFORM source_dirs PREPEND "${CMAKE_CURRENT_LIST_DIR}/")
set(header_dir "${CMAKE_INSTALL_INCLUDEDIR}/cohort/porting")
add_library(cohort_porting INTERFACE)
add_library(Kokkos::kokkos ALIAS cohort_porting)
set_target_properties(cohort_porting PROPERTIES EXPORT_NAME kokkos)
target_include_directories(cohort_porting INTERFACE
  "$<BUILD_INTERFACE:${source_dirs}>" "$<INSTALL_INTERFACE:${header_dir}>")
target_link_libraries(cohort_porting INTERFACE cohort::cohort)

set(devices)
foreach(device IN ITEMS CUDA HIP OPENMP SERIAL)
  if(COHORT_ENABLE_${device})
    list(APPEND devices ${device})
  endif()
endforeach()

include(porting/architectures.cmake)
cohort_kokkos_gpu_names(architecture_names architecture_macros ${cohort_gpu_architectures})
target_compile_definitions(cohort_porting INTERFACE ${architecture_macros})
configure_file(porting/KokkosVariables.cmake.in porting/KokkosVariables.cmake @ONLY)

# Installed only on request, since it would hide a real Kokkos.
if(NOT COHORT_INSTALL_KOKKOS_PACKAGE)
  return()
endif()

include(CMakePackageConfigHelpers)

list(TRANSFORM source_dirs APPEND /)
install(DIRECTORY ${source_dirs} DESTINATION "${header_dir}" FILES_MATCHING PATTERN *.hpp)
install(TARGETS cohort_porting EXPORT kokkos_targets)
install(EXPORT kokkos_targets NAMESPACE Kokkos:: FILE KokkosTargets.cmake
  DESTINATION "${cohort_package_dir}")
install(FILES porting/kokkos_check.cmake "${PROJECT_BINARY_DIR}/porting/KokkosVariables.cmake"
  DESTINATION "${cohort_package_dir}")
if(COHORT_ENABLE_CUDA)
  install(PROGRAMS porting/bin/nvcc_wrapper TYPE BIN)
endif()

# Some programs look only in lib64, which CMake on Debian does not search.
set(library_dirs "${CMAKE_INSTALL_LIBDIR}" lib64)
list(REMOVE_DUPLICATES library_dirs)
foreach(library_dir IN LISTS library_dirs)
  set(destination "${library_dir}/cmake/Kokkos")
  string(MAKE_C_IDENTIFIER "${library_dir}" package)
  set(package "${PROJECT_BINARY_DIR}/porting/${package}")
  configure_package_config_file(porting/KokkosConfig.cmake.in "${package}/KokkosConfig.cmake"
    INSTALL_DESTINATION "${destination}" PATH_VARS cohort_package_dir
    NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
  write_basic_package_version_file("${package}/KokkosConfigVersion.cmake"
    VERSION 4.7.1 COMPATIBILITY AnyNewerVersion)
  install(DIRECTORY "${package}/" DESTINATION "${destination}")
endforeach()
