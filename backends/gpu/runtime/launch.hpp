// What the GPU backend's templates ask of the compiled library.
#pragma once

#include <cohort/backends/gpu/vendor/runtime.hpp>
#include <cohort/core/base/function_ref.hpp>
#include <cohort/core/launch/results.hpp>

#include <cstddef>
#include <cstdint>

namespace cohort::detail {

/// A stream on a device, and the memory that its launches use. Null means the default instance.
class GpuInstance;

/// Each returns an instance with a reference count of one.
GpuInstance* create_gpu_instance(int device);
GpuInstance* wrap_gpu_stream(void* handle);
void retain(GpuInstance* instance) noexcept;
void release(GpuInstance* instance) noexcept;
/// As tools know it: 1 for the default instance.
std::uint32_t number_of(const GpuInstance* instance) noexcept;
vendor::Stream stream_of(GpuInstance* instance);
/// For the program, which may capture the stream's kernels and replay them on any other.
vendor::Stream lend_stream(GpuInstance* instance);
/// Waits for the instance's stream, and tells tools.
void fence_gpu(GpuInstance* instance, std::string_view label);

/// Of the instance's device.
const DeviceLimits& gpu_limits(GpuInstance* instance = nullptr);
int gpu_id(GpuInstance* instance = nullptr);
/// The vendor's own description of the device, such as a cudaDeviceProp.
const void* gpu_properties();

/// A kernel's address, and what the runtime has said of it on each device.
class KernelHandle {
 public:
  explicit KernelHandle(const void* address) : address_(address) {}

  const void* address() const { return address_; }
  /// The first call for a device also lets the kernel have all of that device's shared memory.
  const KernelFacts& facts(GpuInstance* instance) const;

 private:
  struct OnDevice;
  const void* address_;
  mutable const OnDevice* known_ = nullptr;
};

/// The kernel arguments that point into Cohort's own memory. Preparing a launch fills them in.
struct LaunchMemory {
  char* partials = nullptr;
  char* level1 = nullptr;
  /// All are 0 between kernels. A reduce or a scan counts its finished blocks in the first.
  unsigned* counters = nullptr;
  /// The kernel sets it to 1 once its results are written. Null unless the host is polling.
  unsigned* done = nullptr;
  /// For StampedValues: a scan's tile states, or a reduce's partial results if the host joins them.
  std::uint64_t* stamped = nullptr;
  std::uint32_t stamp = 0;
  /// In an unrolled replay_while: a kernel that `can_be_skipped` does nothing if it finds 0 here.
  const int* runs = nullptr;
};

/// Stands in for a functor that is too large to be a kernel argument.
struct FunctorInMemory {
  const void* pointer;
};

/// A launch with its types erased.
struct LaunchRequest {
  vendor::KernelCall call;
  const KernelFacts* facts = nullptr;

  // The device memory that it needs, for each pointer of LaunchMemory.
  std::size_t partial_bytes = 0;
  std::size_t level1_bytes = 0;
  std::size_t counter_bytes = 0;
  std::size_t tile_state_bytes = 0;

  /// The kernel's first argument.
  const void* functor = nullptr;
  std::size_t functor_bytes = 0;
  /// The functor's size, if the kernel takes a FunctorInMemory.
  std::size_t functor_bytes_to_copy = 0;
  /// The kernel's second argument, and the parts of it to fill in.
  void* kernel_object = nullptr;
  LaunchMemory* memory = nullptr;
  Target* targets = nullptr;
  std::size_t target_count = 0;
  /// The sizes of the two arguments, if the kernel `can_be_skipped`.
  std::size_t first_argument_bytes = 0;
  std::size_t kernel_bytes = 0;

  /// If the host could join the blocks' partial results: their words in all, and what joins them.
  std::size_t host_join_words = 0;
  FunctionRef<void()> join_on_host;
};

/// Prepares, enqueues and collects a GpuLaunch. It waits only for results that go to the host.
void run_launch(GpuInstance* instance, const LaunchRequest& request);

/// Lends device memory to the work that `enqueue` puts on the instance, and does not wait for that
/// work as freeing a View would. `enqueue` must not call this again, nor allocate.
void with_temporary(GpuInstance* instance, std::size_t bytes, std::string_view label,
                    FunctionRef<void(char*)> enqueue);
/// The same for a native kernel's level 1 scratch, of which more is kept for the next launch.
void with_level1(GpuInstance* instance, std::size_t bytes, std::string_view label,
                 FunctionRef<void(char*)> enqueue);

}  // namespace cohort::detail
