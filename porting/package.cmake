# Kokkos::kokkos for existing programs: Cohort, with the Kokkos_*.hpp headers on the include path.

include(porting/version.cmake)
include(porting/architectures.cmake)

# The sources sort the headers by subject. An install has them all in one folder.
set(source_dirs core containers algorithms)
list(TRANSFORM source_dirs PREPEND "${CMAKE_CURRENT_LIST_DIR}/")
set(generated_dir "${PROJECT_BINARY_DIR}/porting/include")
include(porting/forwarding_headers.cmake)

add_library(cohort_porting INTERFACE)
set_target_properties(cohort_porting PROPERTIES EXPORT_NAME kokkos
  COHORT_HEADER_DIRS "${source_dirs};${generated_dir};${cohort_include_dir}")
target_link_libraries(cohort_porting INTERFACE cohort::cohort)

# Programs read the properties of Kokkos::kokkoscore to write compile commands of their own. So it
# has options that Kokkos::kokkos must not force on every target.
add_library(cohort_kokkoscore INTERFACE)
set_target_properties(cohort_kokkoscore PROPERTIES EXPORT_NAME kokkoscore)
target_link_libraries(cohort_kokkoscore INTERFACE cohort_porting)
foreach(target IN ITEMS cohort_porting cohort_kokkoscore)
  # As in Kokkos, the list starts with an empty entry in a build tree: scripts turn each ";" into -I.
  target_include_directories(${target} INTERFACE "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
    "$<BUILD_INTERFACE:${source_dirs};${generated_dir};${cohort_include_dir}>")
  # It adds nothing, but programs would take "NOTFOUND" for a flag.
  target_compile_options(${target} INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:>")
endforeach()

set(libraries kokkoscore kokkoscontainers kokkosalgorithms kokkossimd)
foreach(name IN ITEMS kokkos ${libraries})
  set(target cohort_porting)
  if(name STREQUAL "kokkoscore")
    set(target cohort_kokkoscore)
  endif()
  add_library(Kokkos::${name} ALIAS ${target})
endforeach()
include(porting/plain_commands.cmake)

set(devices)
foreach(device IN ITEMS CUDA HIP OPENMP SERIAL)
  if(COHORT_ENABLE_${device})
    list(APPEND devices ${device})
  endif()
endforeach()

set(options LIBDL)
if(COHORT_CHECKS)
  list(APPEND options DEBUG_BOUNDS_CHECK)
endif()
if(COHORT_ALIGN_COMPLEX)
  list(APPEND options COMPLEX_ALIGN)
endif()
if(COHORT_ENABLE_CUDA)
  # Programs check for these before they use lambdas and constexpr functions in kernels.
  list(APPEND options CUDA_LAMBDA CUDA_CONSTEXPR)
endif()
if(COHORT_RELOCATABLE_DEVICE_CODE)
  list(APPEND options CUDA_RELOCATABLE_DEVICE_CODE)
endif()

cohort_kokkos_gpu_names(architecture_names macros ${cohort_gpu_architectures})
foreach(name IN LISTS cohort_cpu_names)
  list(APPEND architecture_names ${name})
  string(REGEX REPLACE "^ZEN" AMD_ZEN name ${name})
  list(APPEND macros KOKKOS_ARCH_${name})
endforeach()
foreach(name IN LISTS devices options)
  list(APPEND macros KOKKOS_ENABLE_${name})
endforeach()
list(TRANSFORM macros PREPEND "#define ")
list(JOIN macros "\n" definitions)

string(REPLACE . ";" parts ${cohort_kokkos_version})
list(POP_FRONT parts kokkos_major kokkos_minor kokkos_patch)
math(EXPR kokkos_version_number "${kokkos_major} * 10000 + ${kokkos_minor} * 100 + ${kokkos_patch}")
configure_file(porting/KokkosCore_config.h.in "${generated_dir}/KokkosCore_config.h" @ONLY)
configure_file(porting/KokkosConfigCommon.cmake.in porting/KokkosConfigCommon.cmake @ONLY)
configure_file(porting/kokkos_functions.cmake porting/kokkos_functions.cmake COPYONLY)

# Installed only on request, since it would hide a real Kokkos.
if(COHORT_INSTALL_KOKKOS_PACKAGE)
  include(porting/install.cmake)
endif()
