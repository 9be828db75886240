// The emulated GPU's device primitives; backends/gpu/vendor/primitives.hpp says what each does.
#pragma once

#include <cohort/backends/emulated/async_copies.hpp>
#include <cohort/backends/gpu/vendor/runtime.hpp>
#include <cohort/core/scratch/scratch_space.hpp>

#include <cstddef>
#include <cstdint>

namespace cohort::detail::vendor {

using LaneMask = std::uint64_t;
inline constexpr int widest_warp = 64;
inline constexpr std::size_t most_argument_bytes = 4096;
inline constexpr bool second_bound_counts_warps = false;

/// Room after each scratch pool, which is checked for overruns.
inline constexpr std::size_t guard_bytes = 256;

int warp_size();
Dim3 thread_index();
unsigned block_index();
unsigned thread_slot();
char* shared_memory();

/// This thread has found `times` times that it must wait for another.
void let_others_run(unsigned times);

void block_barrier(const char* purpose, int needed = every_thread);
bool block_any(bool vote, unsigned* spare);
void lanes_barrier(LaneMask mask);
constexpr bool warp_is_converged() { return false; }

std::uint32_t shuffle(LaneMask mask, std::uint32_t word, int lane);
std::uint32_t shuffle_xor(LaneMask mask, std::uint32_t word, int bits);
std::uint32_t shuffle_up(LaneMask mask, std::uint32_t word, int distance);

LaneMask ballot(LaneMask mask, bool vote);
inline int lowest_lane(LaneMask mask) { return __builtin_ctzll(mask); }

inline void release_add(unsigned* count, unsigned term) { *count += term; }
inline unsigned count_arrival(unsigned* count, unsigned last) {
  const unsigned before = *count;
  *count = before >= last ? 0 : before + 1;
  return before;
}
inline void system_fence() {}
void end_loop(std::uint64_t condition);

/// This thread starts a team with this scratch; -1 ends its last.
void begin_team(int league_rank, ScratchPool level0, ScratchPool level1);

using KernelEntry = void (*)(void** arguments);

template <class Kernel, class Functor>
void kernel(void** arguments) {
  static_cast<const Kernel*>(arguments[1])->run(*static_cast<const Functor*>(arguments[0]));
}

/// What a launch needs to keep a kernel's arguments until its stream runs it.
struct KernelDescription {
  KernelEntry entry;
  std::size_t argument_bytes[2];
  std::size_t alignment;
};

template <class Bounds, class Kernel, class Functor>
const void* kernel_address() {
  static constexpr KernelDescription description{
      kernel<Kernel, Functor>,
      {sizeof(Functor), sizeof(Kernel)},
      alignof(Functor) > alignof(Kernel) ? alignof(Functor) : alignof(Kernel)};
  return &description;
}

}  // namespace cohort::detail::vendor
