# Kokkos's header names that stand for a part of a larger header. Each is generated.

# For each name, writes a header that includes `whole` into `generated_dir`, with the same extension.
function(cohort_forward_headers whole prefix)
  cmake_path(GET whole EXTENSION extension)
  foreach(name IN LISTS ARGN)
    file(CONFIGURE OUTPUT "${generated_dir}/${prefix}${name}${extension}"
      CONTENT "/* CMake generates this header. */\n#include <${whole}>\n")
  endforeach()
endfunction()

cohort_forward_headers(Kokkos_Core.hpp Kokkos_
  Abort AcquireUniqueTokenImpl AnonymousSpace Array Assert Atomic Atomics_Desul_Wrapper Clamp
  Complex CopyViews Core_fwd Crs ExecPolicy Extents HostSpace Iterator Layout MathematicalConstants
  MathematicalFunctions MathematicalSpecialFunctions MemoryPool MemoryTraits MinMax NumericTraits
  Pair Parallel Parallel_Reduce Printf Rank ReductionIdentity ScratchSpace Swap Timer UniqueToken
  Vectorization View WorkGraphPolicy)
cohort_forward_headers(Kokkos_Core.hpp KokkosExp_ MDRangePolicy)
cohort_forward_headers(Kokkos_Core.hpp impl/Kokkos_
  Half_FloatingPointWrapper InitializationSettings)

cohort_forward_headers(Kokkos_Graph.hpp Kokkos_ Graph_fwd)

cohort_forward_headers(Kokkos_Profiling.hpp Kokkos_
  Profiling_ProfileSection Profiling_ScopedRegion Tuners)
cohort_forward_headers(Kokkos_Profiling.hpp impl/Kokkos_
  Profiling Profiling_DeviceInfo Profiling_Interface Tools)
cohort_forward_headers(cohort/core/tools/interface.h impl/Kokkos_ Profiling_C_Interface)

cohort_forward_headers(Kokkos_SIMD.hpp Kokkos_SIMD_
  AVX2 AVX512 Common Common_Math NEON SVE Scalar)

cohort_forward_headers(Kokkos_Sort.hpp sorting/Kokkos_
  BinOpsPublicAPI BinSortPublicAPI NestedSortPublicAPI SortByKeyPublicAPI SortPublicAPI)

cohort_forward_headers(Kokkos_StdAlgorithms.hpp std_algorithms/Kokkos_
  AdjacentDifference AdjacentFind AllOf AnyOf BeginEnd Copy CopyBackward CopyIf CopyN Count CountIf
  Distance Equal ExclusiveScan Fill FillN Find FindEnd FindFirstOf FindIf FindIfNot ForEach ForEachN
  Generate GenerateN InclusiveScan IsPartitioned IsSorted IsSortedUntil IterSwap
  LexicographicalCompare MaxElement MinElement MinMaxElement Mismatch Move MoveBackward NoneOf
  PartitionCopy PartitionPoint Reduce Remove RemoveCopy RemoveCopyIf RemoveIf Replace ReplaceCopy
  ReplaceCopyIf ReplaceIf Reverse ReverseCopy Rotate RotateCopy Search SearchN ShiftLeft ShiftRight
  SwapRanges Transform TransformExclusiveScan TransformInclusiveScan TransformReduce Unique
  UniqueCopy)
