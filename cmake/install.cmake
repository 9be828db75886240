# The installed package. It holds no absolute path of its own, so the prefix can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS cohort EXPORT cohort_targets)
install(EXPORT cohort_targets NAMESPACE cohort:: FILE cohort-targets.cmake
  DESTINATION "${cohort_package_dir}")

set(destination "${CMAKE_INSTALL_INCLUDEDIR}/cohort")
install(FILES cohort.hpp rtc.hpp "${cohort_include_dir}/cohort/config.hpp"
  DESTINATION "${destination}")
foreach(folder IN LISTS cohort_header_folders)
  if(EXISTS "${PROJECT_SOURCE_DIR}/${folder}")
    install(DIRECTORY ${folder} DESTINATION "${destination}" FILES_MATCHING PATTERN *.hpp PATTERN *.h)
  endif()
endforeach()

install(FILES debugger/cohort_gdb.py DESTINATION "${CMAKE_INSTALL_DATADIR}/cohort")
include(cmake/pkg_config.cmake)

set(package "${PROJECT_BINARY_DIR}/package")
configure_file(cmake/cohort-config.cmake.in "${package}/cohort-config.cmake" @ONLY)
write_basic_package_version_file("${package}/cohort-config-version.cmake"
  COMPATIBILITY SameMinorVersion)
install(DIRECTORY "${package}/" DESTINATION "${cohort_package_dir}")

if(cohort_uses_nvcc)
  install(FILES cmake/nvcc_launcher.cmake cmake/nvcc_host_calls.awk cmake/nvcc_messages.awk
    DESTINATION "${cohort_package_dir}")
  install(PROGRAMS cmake/nvcc_launcher.sh DESTINATION "${cohort_package_dir}")
endif()
if(COHORT_ENABLE_HIP)
  install(FILES cmake/hip_runtime.cmake DESTINATION "${cohort_package_dir}")
endif()

# A file of its own, so that only projects that ask for the component need its compiler.
if(TARGET cohort_rtc)
  install(TARGETS cohort_rtc EXPORT cohort_rtc_targets)
  install(EXPORT cohort_rtc_targets NAMESPACE cohort:: FILE cohort-rtc-targets.cmake
    DESTINATION "${cohort_package_dir}")
  install(FILES cmake/rtc_compiler.cmake DESTINATION "${cohort_package_dir}")
endif()

# `cpack` makes an archive of the install. A project that holds Cohort keeps its own settings.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME ${COHORT_BACKEND}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "^${PROJECT_SOURCE_DIR}/build/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
