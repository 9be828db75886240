// An execution space instance on a GPU: a stream, and the memory that its launches use.
#pragma once

#include <cohort/backends/gpu/launch.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <mutex>
#include <string_view>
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
      : stream_(stream), owns_stream_(owns_stream) {}
  GpuInstance(const GpuInstance&) = delete;
  GpuInstance& operator=(const GpuInstance&) = delete;
  ~GpuInstance();

  vendor::Stream stream() const { return stream_; }
  void submit(const GpuLaunch& launch);
  void with_temporary(std::size_t bytes, std::string_view label, FunctionRef<void(char*)> use);

  /// Waits for the device, and frees the buffers.
  void give_back_memory();

  void hold() { holders_.fetch_add(1, std::memory_order_relaxed); }
  /// True for the last holder.
  bool release() { return holders_.fetch_sub(1, std::memory_order_acq_rel) == 1; }

 private:
  void enqueue(const GpuLaunch& launch);
  void submit_for_posts(const GpuLaunch& launch);
  std::array<GpuBuffer*, 6> device_buffers() {
    return {&ticket_, &partials_, &posts_, &level1_, &functor_, &temporary_};
  }
  GpuBuffer take_slot();
  void return_slot(GpuBuffer slot);

  vendor::Stream stream_;
  bool owns_stream_;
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
bool gpu_can_poll();

/// Before a second stream runs kernels: see backends/gpu/locks.hpp.
void share_atomic_locks(vendor::Stream default_stream);

}  // namespace cohort::detail
