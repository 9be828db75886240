// An execution space instance on a GPU: a stream, and the memory that its launches use.
#pragma once

#include <cohort/backends/gpu/launch.hpp>

#include <array>
#include <atomic>
#include <cstddef>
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
  /// Nothing may still be using the memory.
  void clear();
  char* data() const { return data_; }
  std::size_t size() const { return bytes_; }

 private:
  MemoryKind kind_;
  char* data_ = nullptr;
  std::size_t bytes_ = 0;
};

/// Kernels on a stream run one after another, so they can all use the same buffers.
class GpuInstance {
 public:
  GpuInstance(vendor::Stream stream, bool owns_stream)
      : stream_(stream), owns_stream_(owns_stream) {
    if (vendor::is_per_thread(stream)) only_thread_ = std::this_thread::get_id();
  }
  GpuInstance(const GpuInstance&) = delete;
  GpuInstance& operator=(const GpuInstance&) = delete;
  ~GpuInstance();

  vendor::Stream stream() const { return stream_; }
  /// Throws if the stream stands for another one in the calling thread.
  void require_own_thread() const;
  void submit(const GpuLaunch& launch);
  /// Keeps the memory for the next call, unless it is more than `most_kept` bytes.
  void with_temporary(std::size_t bytes, std::size_t most_kept, std::string_view label,
                      FunctionRef<void(char*)> use);

  /// Waits for the device, and frees the buffers.
  void give_back_memory();

  void hold() { holders_.fetch_add(1, std::memory_order_relaxed); }
  /// True for the last holder.
  bool release() { return holders_.fetch_sub(1, std::memory_order_acq_rel) == 1; }

 private:
  void reserve_for(const GpuLaunch& launch);
  void enqueue(const GpuLaunch& launch);
  void submit_for_posts(const GpuLaunch& launch);
  std::array<GpuBuffer*, 6> device_buffers() {
    return {&ticket_, &partials_, &posts_, &level1_, &functor_, &temporary_};
  }
  GpuBuffer take_slot();
  void return_slot(GpuBuffer slot);

  vendor::Stream stream_;
  bool owns_stream_;
  std::thread::id only_thread_;
  std::atomic<int> holders_{1};

  /// Held from choosing the buffers until the kernel is in the stream.
  std::mutex mutex_;
  GpuBuffer ticket_;
  bool ticket_is_zero_ = false;
  GpuBuffer partials_;
  GpuBuffer posts_;
  std::uint32_t stamp_ = 0;
  GpuBuffer level1_;
  GpuBuffer functor_;
  /// Pinned memory for results. Each waiting host thread has taken one out.
  std::vector<GpuBuffer> free_slots_;

  /// Held over several launches, so it is taken before `mutex_`.
  std::mutex temporary_mutex_;
  GpuBuffer temporary_;
};

// From device.cpp, for instances.
void* allocate_or_fail(MemoryKind kind, std::size_t bytes, std::string_view label);
/// Frees the buffers of every instance. The caller holds no instance's mutex.
void give_back_launch_memory();
bool gpu_can_poll();
/// Other libraries and ranks share the card, so more level 1 scratch than this is freed after use.
std::size_t most_kept_level1();

/// Throws if the stream is recording a graph. `kernel` follows "a kernel" in the message.
void refuse_capture(vendor::Stream stream, const std::string& kernel);

/// Before a second stream runs kernels: see backends/gpu/locks.hpp. Only the first call touches
/// `default_stream`, which must not be under capture then.
void share_atomic_locks(vendor::Stream default_stream);
/// The same for a library that was loaded since. It costs one load if none was.
void share_late_atomic_locks();

}  // namespace cohort::detail
