# Installs what a build looks for in a Kokkos install: its package, headers and libraries.
include(CMakePackageConfigHelpers)

set(header_dirs ${source_dirs} "${generated_dir}")
list(TRANSFORM header_dirs APPEND /)
install(DIRECTORY ${header_dirs} TYPE INCLUDE FILES_MATCHING PATTERN *.hpp PATTERN *.h)
install(TARGETS cohort_porting cohort_kokkoscore EXPORT kokkos_targets)
install(EXPORT kokkos_targets NAMESPACE Kokkos:: FILE KokkosTargets.cmake
  DESTINATION "${cohort_package_dir}")
if(COHORT_ENABLE_CUDA)
  file(RELATIVE_PATH launcher_dir "${CMAKE_INSTALL_FULL_BINDIR}"
    "${CMAKE_INSTALL_FULL_LIBDIR}/cmake/cohort")
  configure_file(porting/nvcc_wrapper.sh porting/nvcc_wrapper @ONLY)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/porting/nvcc_wrapper" TYPE BIN)
endif()

# For builds without CMake, each of Kokkos's libraries is a link to Cohort's.
target_sources(cohort PRIVATE porting/kokkos_symbols.cpp)
set_source_files_properties(porting/kokkos_symbols.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
foreach(name IN LISTS libraries)
  install(CODE "
    set(link \"${CMAKE_INSTALL_LIBDIR}/lib${name}${library_suffix}\")
    cmake_path(ABSOLUTE_PATH link BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
    file(CREATE_LINK $<TARGET_LINKER_FILE_NAME:cohort> \"\$ENV{DESTDIR}\${link}\" SYMBOLIC)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES \"\${link}\")")
endforeach()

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
  configure_file(porting/KokkosConfigVersion.cmake.in "${package}/KokkosConfigVersion.cmake" @ONLY)
  install(DIRECTORY "${package}/" DESTINATION "${destination}")
  install(FILES porting/kokkos_functions.cmake "${PROJECT_BINARY_DIR}/porting/KokkosConfigCommon.cmake"
    DESTINATION "${destination}")
endforeach()
