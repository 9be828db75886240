// What the GPU backend's templates ask of the compiled library.
#pragma once

#include <cohort/backends/gpu/vendor.hpp>
#include <cohort/core/function_ref.hpp>
#include <cohort/core/results.hpp>

#include <cstddef>
#include <cstdint>

namespace cohort::detail {

/// A stream and the memory that its launches use. Null stands for the default instance.
class GpuInstance;

/// Each returns an instance that is held once.
GpuInstance* create_gpu_instance();
GpuInstance* wrap_gpu_stream(vendor::Stream stream);
void hold(GpuInstance* instance) noexcept;
void release(GpuInstance* instance) noexcept;
vendor::Stream stream_of(GpuInstance* instance);
/// For the program, which may capture the stream's kernels and replay them on any other.
vendor::Stream lend_stream(GpuInstance* instance);

const DeviceLimits& gpu_limits();
int gpu_id();

/// The part of a kernel's arguments that its instance fills in.
struct LaunchMemory {
  char* partials = nullptr;
  char* level1 = nullptr;
  /// Counts finished blocks. It and the counters after it are 0 between kernels.
  unsigned* ticket = nullptr;
  /// Set to 1 once the results are written. Null unless the host is polling.
  unsigned* done = nullptr;
  /// For Posts (backends/gpu/post.hpp). A reduce gets them only if the host is to join its blocks.
  std::uint64_t* posts = nullptr;
  std::uint32_t stamp = 0;
};

/// Stands in for a functor that is too large to be a kernel argument.
struct FunctorInMemory {
  const void* pointer;
};

struct GpuLaunch {
  vendor::KernelCall call;
  std::size_t partial_bytes = 0;
  std::size_t level1_bytes = 0;
  /// For a kernel that needs more counters than the ticket and the 64-bit one 8 bytes on.
  std::size_t counter_bytes = 0;
  /// For posts from block to block.
  std::size_t device_post_bytes = 0;

  const void* functor = nullptr;
  /// The functor's size, if the kernel takes a FunctorInMemory.
  std::size_t functor_bytes_to_copy = 0;
  /// The kernel's second argument, and the parts of it to fill in.
  void* job = nullptr;
  LaunchMemory* memory = nullptr;
  Target* targets = nullptr;
  std::size_t target_count = 0;

  /// If the host could join the blocks' values: their words in all, and what joins them.
  std::size_t post_count = 0;
  FunctionRef<void()> join_posts;
};

/// Returns at once if the kernel can write all its targets itself, and otherwise with the results.
void submit(GpuInstance* instance, const GpuLaunch& launch);

/// Lends device memory to the work that `enqueue` puts on the instance, and does not wait for that
/// work as freeing a View would. `enqueue` must not call this again, nor allocate.
void with_temporary(GpuInstance* instance, std::size_t bytes, std::string_view label,
                    FunctionRef<void(char*)> enqueue);
/// The same for a native kernel's level 1 scratch, of which more is kept for the next launch.
void with_level1(GpuInstance* instance, std::size_t bytes, std::string_view label,
                 FunctionRef<void(char*)> enqueue);

}  // namespace cohort::detail
