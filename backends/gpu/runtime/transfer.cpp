// The vendor's runtime moves ordinary host memory through a pinned buffer with one thread, at a
// fraction of the link's speed. This does the same with all the host's threads. Locking the
// program's own pages would be faster still, but its own calls of the runtime could tell.
#include <cohort/backends/gpu/runtime/transfer.hpp>

#include <cohort/backends/gpu/profile/stream_timer.hpp>
#include <cohort/backends/gpu/runtime/instance.hpp>
#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/timer.hpp>

#include <algorithm>
#include <bit>

namespace cohort::detail {
namespace {

/// The buffer holds this many pieces, so that the host fills some while the GPU empties others.
constexpr std::size_t slot_count = 4;
constexpr std::size_t least_piece = std::size_t{256} << 10;
constexpr std::size_t most_piece = std::size_t{4} << 20;
/// Fewer do no better than the runtime.
constexpr int least_threads = 4;

class Staging {
 public:
  std::mutex mutex;
  GpuBuffer buffer{MemoryKind::pinned};

  /// False, having copied nothing, if the runtime's own copy must serve.
  bool try_copy(vendor::Stream stream, char* to, const char* from, std::size_t bytes,
                bool to_host) {
    if (rest_ > 0) {
      --rest_;
      return false;
    }
    piece_ = std::clamp(std::bit_floor(bytes / slot_count), least_piece, most_piece);
    try {
      // All at once, since freeing a smaller buffer would wait for the whole device.
      buffer.reserve(slot_count * most_piece, stream, "deep_copy's pinned buffer");
    } catch (const OutOfMemoryError&) {
      return false;
    }
    host_seconds_ = 0;
    try {
      to_host ? download(stream, to, from, bytes) : upload(stream, to, from, bytes);
    } catch (const Error&) {
      vendor::wait(stream);  // The next copy must not meet this one's pieces.
      throw;
    }

    // Threads that share their cores with other ranks are slower than one thread alone.
    constexpr double least_bytes_per_second = 2e9;
    constexpr int copies_between_tries = 64;
    const bool was_slow = host_seconds_ * least_bytes_per_second > static_cast<double>(bytes);
    if (was_slow && last_was_slow_) rest_ = copies_between_tries;
    last_was_slow_ = was_slow;
    return true;
  }

 private:
  std::size_t slot_of(std::size_t offset) const { return offset / piece_ % slot_count; }
  char* staged(std::size_t offset) const { return buffer.data() + slot_of(offset) * piece_; }

  void copy_on_host(char* to, const char* from, std::size_t bytes) {
    const Stopwatch watch;
    openmp_runtime()->copy(to, from, bytes);
    host_seconds_ += watch.seconds();
  }

  void upload(vendor::Stream stream, char* to, const char* from, std::size_t bytes) {
    vendor::wait(stream);  // Its earlier work may write the source.
    SharedEvent emptied[slot_count];
    for (std::size_t at = 0; at < bytes; at += piece_) {
      SharedEvent& event = emptied[slot_of(at)];
      if (event) vendor::wait_for_event(event.get());
      const std::size_t length = smaller(bytes - at, piece_);
      copy_on_host(staged(at), from + at, length);
      vendor::copy(stream, to + at, staged(at), length);
      if (at + slot_count * piece_ < bytes) event = event_in(stream);
    }
    vendor::wait(stream);
  }

  void download(vendor::Stream stream, char* to, const char* from, std::size_t bytes) {
    SharedEvent filled[slot_count];
    const auto fetch = [&](std::size_t at) {
      if (at >= bytes) return;
      vendor::copy(stream, staged(at), from + at, smaller(bytes - at, piece_));
      filled[slot_of(at)] = event_in(stream);
    };
    for (std::size_t slot = 0; slot < slot_count; ++slot) fetch(slot * piece_);
    for (std::size_t at = 0; at < bytes; at += piece_) {
      vendor::wait_for_event(filled[slot_of(at)].get());
      copy_on_host(to + at, staged(at), smaller(bytes - at, piece_));
      fetch(at + slot_count * piece_);
    }
  }

  std::size_t piece_ = 0;
  double host_seconds_ = 0;
  bool last_was_slow_ = false;
  int rest_ = 0;
};

Staging& staging() {
  static Staging& kept = *new Staging;  // Never destroyed, since static objects may copy.
  return kept;
}

bool try_staged(vendor::Stream stream, void* to, const void* from, std::size_t bytes) {
  if (bytes < 2 * least_piece || openmp_runtime() == nullptr ||
      openmp_runtime()->copying_threads() < least_threads) {
    return false;
  }
  const vendor::PageableEnd end = vendor::pageable_end(stream.device, to, from);
  if (end == vendor::PageableEnd::neither || vendor::is_being_captured(stream)) return false;
  const std::unique_lock lock(staging().mutex, std::try_to_lock);
  bool is_done = false;
  vendor::outside_capture([&] {
    is_done =
        lock && staging().try_copy(stream, static_cast<char*>(to), static_cast<const char*>(from),
                                   bytes, end == vendor::PageableEnd::to);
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
