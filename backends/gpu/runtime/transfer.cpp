// The vendor's runtime moves ordinary host memory through a pinned buffer with one thread, at a
// fraction of the link's speed. This does the same with all the host's threads. Locking the
// program's own pages would be faster still, but its own calls of the runtime could tell.
#include <cohort/backends/gpu/runtime/transfer.hpp>

#include <cohort/backends/gpu/profile/stream_timer.hpp>
#include <cohort/backends/gpu/runtime/instance.hpp>
#include <cohort/backends/gpu/runtime/staged_copy.hpp>
#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/timer.hpp>

namespace cohort::detail {
namespace {

/// With less, or with fewer threads, the runtime's own copy does as well.
constexpr std::size_t least_staged_bytes = std::size_t{512} << 10;
constexpr int least_threads = 4;

class Staging {
 public:
  std::mutex mutex;
  GpuBuffer buffer{MemoryKind::pinned};

  /// False, having copied nothing, if the runtime's own copy must serve.
  bool try_copy(vendor::Stream stream, void* to, const void* from, std::size_t bytes,
                bool to_host) {
    if (rest_ > 0) {
      --rest_;
      return false;
    }
    try {
      // All at once, since freeing a smaller buffer would wait for the whole device.
      buffer.reserve(staging_bytes, stream, "deep_copy's pinned buffer");
    } catch (const OutOfMemoryError&) {
      return false;
    }
    vendor::wait(stream);  // Its earlier work may write the source.
    const Stopwatch watch;
    try {
      staged_copy(stream, buffer.data(), to, from, bytes, to_host);
    } catch (const Error&) {
      vendor::wait(stream);  // The next copy must not meet this one's pieces.
      throw;
    }

    // Threads that share their cores with other ranks are slower than one thread alone.
    constexpr double least_bytes_per_second = 2e9;
    constexpr int copies_between_tries = 64;
    const bool was_slow = watch.seconds() * least_bytes_per_second > static_cast<double>(bytes);
    if (was_slow && last_was_slow_) rest_ = copies_between_tries;
    last_was_slow_ = was_slow;
    return true;
  }

 private:
  bool last_was_slow_ = false;
  int rest_ = 0;
};

Staging& staging() {
  static Staging& kept = *new Staging;  // Never destroyed, since static objects may copy.
  return kept;
}

bool try_staged(vendor::Stream stream, void* to, const void* from, std::size_t bytes) {
  if (bytes < least_staged_bytes || openmp_runtime() == nullptr ||
      openmp_runtime()->copying_threads() < least_threads || !vendor::may_spin(stream.device)) {
    return false;
  }
  const vendor::PageableEnd end = vendor::pageable_end(stream.device, to, from);
  if (end == vendor::PageableEnd::neither || vendor::is_being_captured(stream)) return false;
  const std::unique_lock lock(staging().mutex, std::try_to_lock);
  bool is_done = false;
  vendor::outside_capture([&] {
    is_done = lock && staging().try_copy(stream, to, from, bytes, end == vendor::PageableEnd::to);
  });
  return is_done;
}

}  // namespace

void transfer(GpuInstance* instance, void* to, const void* from, std::size_t bytes) {
  const vendor::Stream stream = stream_of(instance);
  const StreamTimer timer(instance, "copy", "cohort::copy", bytes);
  if (!try_staged(stream, to, from, bytes)) vendor::copy(stream, to, from, bytes);
}

void fill_on_gpu(GpuInstance* instance, void* to, unsigned char byte, std::size_t bytes) {
  const vendor::Stream stream = stream_of(instance);
  const StreamTimer timer(instance, "fill", "cohort::fill", bytes);
  vendor::fill(stream, to, byte, bytes);
}

void give_back_transfer_memory() {
  if (const std::unique_lock lock(staging().mutex, std::try_to_lock); lock)
    staging().buffer.clear();
}

}  // namespace cohort::detail
