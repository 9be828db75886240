// An execution space instance on a GPU: a stream, and the memory that its launches use.
#pragma once

#include <cohort/backends/gpu/runtime/launch.hpp>
#include <cohort/backends/gpu/runtime/memory_cache.hpp>
#include <cohort/core/runtime/profiling.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <string_view>
#include <thread>
#include <vector>

namespace cohort::detail {

/// Memory from the GPU's allocator that grows on demand.
class GpuBuffer {
 public:
  explicit GpuBuffer(MemoryKind kind = MemoryKind::device) : kind_(kind) {}
  GpuBuffer(GpuBuffer&& other) noexcept;
  GpuBuffer& operator=(GpuBuffer&&) = delete;
  ~GpuBuffer() { clear(); }

  /// The contents are lost if it has to grow, which waits for `stream`.
  char* reserve(std::size_t bytes, vendor::Stream stream, std::string_view label);
  /// Frees the memory, which nothing may still be using.
  void clear();
  /// Waits for `stream` first, if it has to free.
  void clear_if_above(std::size_t bytes, vendor::Stream stream);
  void zero(vendor::Stream stream) const { vendor::fill(stream, data_, 0, bytes_); }
  char* data() const { return data_; }
  std::size_t size() const { return bytes_; }

 private:
  MemoryKind kind_;
  int device_ = 0;
  char* data_ = nullptr;
  std::size_t bytes_ = 0;
};

/// What LaunchMemory points into. Kernels that run one after another can all use the same buffers.
struct LaunchBuffers {
  /// Held from choosing the buffers until the kernel is in the stream.
  std::mutex mutex;
  GpuBuffer counters, partials, tile_states, level1, functor;
  bool counters_are_zero = false;
  /// What fault_count was when they were last cleared.
  unsigned faults_seen = 0;
  /// The last stamp that a scan used in `tile_states`.
  std::uint32_t stamp = 0;
  /// Pinned memory for results. Each host thread that waits for some has taken a buffer out.
  std::vector<GpuBuffer> free_staging;

  GpuBuffer take_staging();
  void return_staging(GpuBuffer staging);
};

struct GpuDevice {
  int id;
  vendor::DeviceInfo info;
  mutable MemoryCache cache;
};

class GpuInstance {
 public:
  GpuInstance(const GpuDevice& its_device, vendor::Stream its_stream, bool owns_stream,
              std::uint32_t its_number)
      : device(its_device), stream(its_stream), number(its_number), owns_stream_(owns_stream) {
    if (vendor::is_per_thread(stream)) only_thread_ = std::this_thread::get_id();
  }
  GpuInstance(const GpuInstance&) = delete;
  GpuInstance& operator=(const GpuInstance&) = delete;
  ~GpuInstance();

  /// Throws if the stream stands for another one in the calling thread.
  void require_own_thread() const;
  /// For a caller that is about to put work in the stream.
  void note_work() {
    if (owns_stream_ || has_had_work_.load(std::memory_order_relaxed)) return;
    if (!vendor::is_being_captured(stream)) has_had_work_ = true;
  }
  /// Before it is destroyed: its buffers must be idle, and in Kokkos an instance's end is a fence.
  void wait_for_last_work() const noexcept;
  /// Keeps the memory for the next call, unless it is more than `most_kept` bytes.
  void with_temporary(std::size_t bytes, std::size_t most_kept, std::string_view label,
                      FunctionRef<void(char*)> use);
  /// Waits for the device, and frees the buffers.
  void give_back_memory();
  /// Whether a result may be read before its kernel has ended. A tool must find the kernel ended.
  bool may_poll() const { return device.info.can_poll && !tool_is_loaded(); }
  /// Other libraries and ranks share the card, so more level 1 than this is freed after use.
  std::size_t most_kept_level1() const { return device.info.limits.memory_bytes / 64; }
  /// The program may have destroyed a stream of its own already, so that cannot be asked anything.
  bool owns_stream() const { return owns_stream_; }

  const GpuDevice& device;
  const vendor::Stream stream;  // NOLINT(misc-misplaced-const): the handle is what stays
  const std::uint32_t number;
  LaunchBuffers buffers;
  std::atomic<int> references{1};
  /// Its device memory is allocated and freed in stream order.
  std::atomic<bool> orders_memory{false};
  /// What ordered_allocations was at its last use. It cannot have touched a later allocation.
  std::atomic<std::uint64_t> last_use{0};

 private:
  std::array<GpuBuffer*, 6> device_buffers() {
    return {&buffers.counters, &buffers.partials, &buffers.tile_states,
            &buffers.level1,   &buffers.functor,  &temporary_};
  }

  bool owns_stream_;
  /// Of a stream of the program's. Captured work does not count, since a wait would end a capture.
  std::atomic<bool> has_had_work_{false};
  std::thread::id only_thread_;
  /// Held over several launches, so it is taken before the buffers' mutex.
  std::mutex temporary_mutex_;
  GpuBuffer temporary_;
};

/// Returns with `mutex` locked and `reserve` done. If memory has run out, all instances first give
/// theirs back, which they can do only while this thread holds no lock.
std::unique_lock<std::mutex> lock_and_reserve(std::mutex& mutex, FunctionRef<void()> reserve);

/// An event that is destroyed with its last copy.
using SharedEvent = std::shared_ptr<void>;

inline SharedEvent event_in(vendor::Stream stream,
                            vendor::EventUse use = vendor::EventUse::timing) {
  return {vendor::record_event(stream, use), vendor::destroy_event};
}

// From device.cpp.

/// The instance itself, or for null the default one.
GpuInstance& instance_or_default(GpuInstance* instance);
/// The same, for a caller that is about to give it work.
/// Throws if this thread is recording, but not that instance. `label` names the work.
GpuInstance& resolve(GpuInstance* instance, std::string_view label = {});
/// Null when memory has run out.
void* try_allocate(int device, MemoryKind kind, std::size_t bytes, std::string_view label);
/// Unlike GpuRuntime::allocate, it frees no instance's buffers, so an instance's lock may be held.
void* allocate_or_fail(int device, MemoryKind kind, std::size_t bytes, std::string_view label);
/// Opens it on first use. Throws if the machine has no such device.
GpuDevice& gpu_device(int id);
GpuDevice& default_gpu_device();
GpuInstance& default_instance_of(int device);
bool machine_has_several_gpus();

extern constinit std::atomic<bool> has_opened_several_gpus;
inline bool uses_several_gpus() { return has_opened_several_gpus.load(std::memory_order_relaxed); }

/// Waits for one device, once no other thread is recording.
void wait_for_gpu(int device);
/// Waits for every device that is open.
void wait_for_gpus();
/// No instance is made or destroyed meanwhile.
void for_each_instance(FunctionRef<void(GpuInstance&)> visit);
/// The kernels that have failed on a device that goes on afterwards.
unsigned fault_count();

// From locks.cpp.

/// Before a device's second stream runs kernels: see backends/gpu/runtime/locks.hpp. Only the first
/// call touches `default_stream`, which must not be under capture then.
void share_atomic_locks(vendor::Stream default_stream);
/// The same for a library that was loaded since. It costs one load if none was.
void share_late_atomic_locks();

}  // namespace cohort::detail
