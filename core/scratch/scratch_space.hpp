// The handle from which a team allocates its scratch memory, one block after another.
#pragma once

#include <cohort/core/base/access_hooks.hpp>
#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/base/error.hpp>
#include <cohort/core/base/spaces.hpp>

#include <cstddef>
#include <cstdint>

namespace cohort {
namespace detail {

/// Every team's pool starts on a multiple of this.
inline constexpr std::size_t scratch_alignment = 16;

/// `start` is never null, since a pointer that might be would lose a GPU's shared-memory loads.
struct ScratchBlock {
  char* start;
  bool fits;

  COHORT_FORCEINLINE void* or_null() const { return fits ? start : nullptr; }
};

/// The length of each block to allocate, and the alignment of the first.
struct BlockRequest {
  std::size_t bytes;
  std::size_t alignment;
};

/// Where a scratch View starts, as in Kokkos. Programs count on it to read floats in pairs.
template <class T>
inline constexpr std::size_t scratch_view_alignment = sizeof(T) > 8 ? sizeof(T) : 8;

/// One team's scratch at one level.
struct ScratchPool {
  /// It never moves. nvcc loses track of a pointer that a loop advances under a condition, and
  /// then reaches shared memory by its slower, generic loads.
  char* start = nullptr;
  std::size_t bytes = 0;
  std::size_t used = 0;

  COHORT_FORCEINLINE std::size_t padding_for(std::size_t alignment) const {
    const auto address = reinterpret_cast<std::uintptr_t>(start + used);
    if ((alignment & (alignment - 1)) == 0) return (0 - address) & (alignment - 1);
    return (alignment - address % alignment) % alignment;
  }

  COHORT_FORCEINLINE bool has_room(BlockRequest request, unsigned parts) const {
    const std::size_t left = bytes - used;
    // The first test keeps the product from overflowing unseen.
    return request.bytes <= left && padding_for(request.alignment) + request.bytes * parts <= left;
  }

  /// Takes `parts` blocks, as `wanted` or else as `least`, and gives block number `part`.
  COHORT_FORCEINLINE ScratchBlock take(BlockRequest wanted, BlockRequest least, unsigned parts,
                                       unsigned part) {
    COHORT_IF_EMULATED((emulated::note_allocation(start + used);))
    const bool wanted_fits = has_room(wanted, parts);
    const bool fits = wanted_fits || has_room(least, parts);
    const std::size_t padding =
        wanted_fits ? padding_for(wanted.alignment) : padding_for(least.alignment);
    const std::size_t each = wanted_fits ? wanted.bytes : least.bytes;
    const ScratchBlock block{start + (used + (fits ? padding + each * part : 0)), fits};
    used += fits ? padding + each * parts : 0;
    return block;
  }
};

}  // namespace detail

/// What `team_scratch` and `thread_scratch` give. Nothing is freed before the team ends. A copy
/// allocates from where the original stood, and does not advance the original.
template <class Execution>
class ScratchMemorySpace {
 public:
  using memory_space = ScratchMemorySpace;
  using execution_space = Execution;
  using device_type = Device<Execution, ScratchMemorySpace>;
  using array_layout = std::conditional_t<detail::runs_on_gpu<Execution>, LayoutLeft, LayoutRight>;
  using size_type = std::conditional_t<detail::runs_on_gpu<Execution>, unsigned, std::size_t>;
  using index_type = std::make_signed_t<size_type>;
  static constexpr detail::MemoryKind kind = detail::MemoryKind::scratch;

  ScratchMemorySpace() = default;
  COHORT_FORCEINLINE ScratchMemorySpace(detail::ScratchPool level0, detail::ScratchPool level1)
      : level0_(level0), level1_(level1) {}

  static constexpr const char* name() { return "Scratch"; }

  /// Adds no padding, and returns null when the pool has run out.
  COHORT_FORCEINLINE void* get_shmem(std::size_t bytes, int level = -1) const {
    return take({bytes, 1}, {bytes, 1}, level).or_null();
  }

  /// Starts at a multiple of `alignment`. So does each thread's block, if there is room to pad
  /// them.
  COHORT_FORCEINLINE void* get_shmem_aligned(std::size_t bytes, std::size_t alignment,
                                             int level = -1) const {
    if (alignment == 0) alignment = 1;
    const std::size_t rounded =
        parts_ > 1 ? detail::divide_up(bytes, alignment) * alignment : bytes;
    return take({detail::larger(rounded, bytes), alignment}, {bytes, alignment}, level).or_null();
  }

  /// For a View. Short of room it gets the `least` alignment, and failing that it stops the kernel.
  COHORT_FORCEINLINE friend void* carve_or_stop(const ScratchMemorySpace& space, std::size_t bytes,
                                                std::size_t alignment, std::size_t least) {
    const detail::ScratchBlock block = space.take({bytes, alignment}, {bytes, least}, -1);
    if (!block.fits && bytes != 0) [[unlikely]] {
      COHORT_STOP_KERNEL(
          "cohort: a scratch View of %llu bytes does not fit in what is left of level %d. Add the "
          "View type's shmem_size(extents...) to set_scratch_size.\n",
          static_cast<unsigned long long>(bytes), space.level_);
    }
    return block.start;
  }

  /// For team handles: later requests go to `level`, each as `parts` blocks, of which `part` is
  /// ours.
  COHORT_FORCEINLINE friend const ScratchMemorySpace& select_pool(const ScratchMemorySpace& space,
                                                                  int level, int parts, int part) {
    space.level_ = level;
    space.parts_ = static_cast<unsigned>(parts);
    space.part_ = static_cast<unsigned>(part);
    return space;
  }

 private:
  // Two members and a branch, since an array indexed at run time would leave a GPU's registers.
  COHORT_FORCEINLINE detail::ScratchBlock take(detail::BlockRequest wanted,
                                               detail::BlockRequest least, int level) const {
    if (level == -1) level = level_;
    if (level == 0) return level0_.take(wanted, least, parts_, part_);
    if (level == 1) return level1_.take(wanted, least, parts_, part_);
    return {level0_.start, false};
  }

  mutable detail::ScratchPool level0_;
  mutable detail::ScratchPool level1_;
  mutable int level_ = 0;
  mutable unsigned parts_ = 1;
  mutable unsigned part_ = 0;
};

}  // namespace cohort
