# Translates between Kokkos's names for processors and the compilers'.

set(cohort_nvidia_names VOLTA70 VOLTA72 TURING75 AMPERE80 AMPERE86 AMPERE87 ADA89 HOPPER90
  BLACKWELL100 BLACKWELL103 BLACKWELL120 BLACKWELL121)

set(cohort_cpu_flags
  NATIVE:-march=native AMDAVX:-mavx SNB:-march=sandybridge HSW:-march=haswell BDW:-march=broadwell
  SKL:-march=skylake SKX:-march=skylake-avx512 ICL:-march=icelake-client ICX:-march=icelake-server
  SPR:-march=sapphirerapids ZEN:-march=znver1 ZEN2:-march=znver2 ZEN3:-march=znver3
  ZEN4:-march=znver4 ZEN5:-march=znver5 ARMV80:-march=armv8-a ARMV81:-march=armv8.1-a
  ARMV84:-march=armv8.4-a ARMV84_SVE:-march=armv8.4-a+sve ARMV8_THUNDERX2:-mcpu=thunderx2t99
  A64FX:-mcpu=a64fx ARMV9_GRACE:-mcpu=neoverse-v2 POWER8:-mcpu=power8 POWER9:-mcpu=power9)

# From targets such as 90-real or gfx90a, makes Kokkos's names and its KOKKOS_ARCH_* macros.
function(cohort_kokkos_gpu_names names_variable macros_variable)
  set(names "")
  set(families "")
  foreach(target IN LISTS ARGN)
    if(target MATCHES "^gfx[0-9a-f]+")
      string(TOUPPER AMD_${CMAKE_MATCH_0} name)
      list(APPEND names ${name})
      list(APPEND families AMD_GPU)
    elseif(target MATCHES "^[0-9]+")
      if(cohort_nvidia_names MATCHES "(([A-Z]+)${CMAKE_MATCH_0})(;|$)")
        list(APPEND names ${CMAKE_MATCH_1})
        list(APPEND families ${CMAKE_MATCH_2} NVIDIA_GPU)
      endif()
    endif()
  endforeach()
  list(REMOVE_DUPLICATES names)
  set(${names_variable} "${names}" PARENT_SCOPE)

  # Programs take a macro to mean that they run on no other GPU.
  set(macros "")
  list(LENGTH names count)
  if(count EQUAL 1)
    list(APPEND macros ${names} ${families})
    list(TRANSFORM macros PREPEND KOKKOS_ARCH_)
    if("NVIDIA_GPU" IN_LIST families AND names MATCHES "[0-9]+$")
      list(APPEND macros "KOKKOS_IMPL_ARCH_NVIDIA_GPU ${CMAKE_MATCH_0}")
    endif()
  endif()
  set(${macros_variable} "${macros}" PARENT_SCOPE)
endfunction()

# From the Kokkos_ARCH_* options that are on, makes the lists of targets, of CPUs and of their flags.
function(cohort_read_kokkos_architectures cuda hip cpus flags)
  get_cmake_property(options VARIABLES)
  list(FILTER options INCLUDE REGEX "^Kokkos_ARCH_")
  list(REMOVE_DUPLICATES options)
  set(${cuda} "")
  set(${hip} "")
  set(${cpus} "")
  set(${flags} "")
  foreach(option IN LISTS options)
    string(REPLACE Kokkos_ARCH_ "" name ${option})
    if(NOT ${option})
      continue()
    elseif(name MATCHES "^(AMD_GFX|VEGA|NAVI)([0-9A-F]+)(_APU)?$")
      string(TOLOWER gfx${CMAKE_MATCH_2} target)
      list(APPEND ${hip} ${target})
    elseif(name IN_LIST cohort_nvidia_names OR name MATCHES "^(KEPLER|MAXWELL|PASCAL)[0-9]+$")
      # The old ones are passed on to be refused, where ignoring them would build for another GPU.
      string(REGEX MATCH "[0-9]+" target ${name})
      list(APPEND ${cuda} ${target})
    elseif(cohort_cpu_flags MATCHES "(^|;)${name}:([^;]+)")
      list(APPEND ${cpus} ${name})
      list(APPEND ${flags} ${CMAKE_MATCH_2})
    else()
      message(WARNING "Cohort does not know ${option}, and ignores it. Name a GPU in "
        "CMAKE_CUDA_ARCHITECTURES or CMAKE_HIP_ARCHITECTURES, and a CPU in CMAKE_CXX_FLAGS.")
    endif()
  endforeach()
  return(PROPAGATE ${cuda} ${hip} ${cpus} ${flags})
endfunction()
