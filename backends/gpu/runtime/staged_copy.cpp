// The GPU moves a piece at a time to or from a slot, and the host's threads move a chunk at a time.
// The calling thread makes every call of the runtime, and tells the others which pieces are theirs.
#include <cohort/backends/gpu/runtime/staged_copy.hpp>

#include <cohort/backends/gpu/runtime/instance.hpp>
#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/base/arithmetic.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <thread>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace cohort::detail {
namespace {

/// The GPU reads a line from memory sooner than from a core's cache. `to` is aligned.
void copy_past_caches(char* to, const char* from, std::size_t bytes) {
  std::size_t done = 0;
#ifdef __SSE2__
  for (; done + sizeof(__m128i) <= bytes; done += sizeof(__m128i)) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + done),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done)));
  }
  _mm_sfence();
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

class StagedCopy {
 public:
  StagedCopy(vendor::Stream stream, char* ring, char* to, const char* from, std::size_t bytes,
             bool to_host)
      : stream_(stream),
        ring_(ring),
        to_(to),
        from_(from),
        bytes_(bytes),
        to_host_(to_host),
        piece_bytes_(std::clamp(std::bit_floor(bytes / least_pieces), least_piece_bytes,
                                staging_bytes / slot_count)),
        pieces_(divide_up(bytes, piece_bytes_)),
        host_pieces_(to_host ? 0 : slot_count) {}

  void run() {
    // The GPU starts while the threads do.
    if (to_host_) enqueue(0);
    openmp_runtime()->on_each_thread([this](int rank) { rank == 0 ? lead() : help(); });
    if (!to_host_) vendor::wait(stream_);
  }

 private:
  static constexpr std::size_t slot_count = 8;
  static constexpr std::size_t chunk_bytes = std::size_t{16} << 10;
  /// Each piece costs the link a few microseconds, but nothing overlaps the first or the last.
  static constexpr std::size_t least_piece_bytes = std::size_t{512} << 10;
  static constexpr std::size_t least_pieces = 4;
  /// The calling thread turns to a piece only when this many later ones keep the GPU busy.
  static constexpr std::size_t lag = 3;

  char* staged(std::size_t offset) const { return ring_ + offset % (slot_count * piece_bytes_); }
  std::size_t length_of_piece(std::size_t piece) const {
    return smaller(bytes_ - piece * piece_bytes_, piece_bytes_);
  }

  void lead() {
    try {
      to_host_ ? download() : upload();
    } catch (...) {
      next_offset_ = bytes_;  // The others must not wait for more pieces.
      throw;
    }
  }

  void upload() {
    for (std::size_t piece = 0; piece < pieces_; ++piece) {
      finish_on_host(piece);
      enqueue(piece);
      if (piece >= lag && piece - lag + slot_count < pieces_) {
        wait_for_gpu(piece - lag);
        host_pieces_ = piece - lag + slot_count + 1;
      }
    }
  }

  void download() {
    for (std::size_t piece = 1; piece < smaller(pieces_, slot_count); ++piece) enqueue(piece);
    for (std::size_t piece = 0; piece < pieces_; ++piece) {
      wait_for_gpu(piece);
      host_pieces_ = piece + 1;
      if (piece >= lag && piece - lag + slot_count < pieces_) {
        finish_on_host(piece - lag);
        enqueue(piece - lag + slot_count);
      }
    }
    help();
  }

  void enqueue(std::size_t piece) {
    const std::size_t offset = piece * piece_bytes_;
    vendor::copy(stream_, to_host_ ? staged(offset) : to_ + offset,
                 to_host_ ? from_ + offset : staged(offset), length_of_piece(piece));
    if (to_host_ || piece + slot_count < pieces_) {
      moved_[piece % slot_count] = event_in(stream_, vendor::EventUse::ordering);
    }
  }

  void wait_for_gpu(std::size_t piece) const {
    vendor::wait_for_event(moved_[piece % slot_count].get());
  }

  /// The calling thread copies too, since OpenMP may have given it no others.
  void finish_on_host(std::size_t piece) {
    std::atomic<std::size_t>& copied = copied_[piece % slot_count];
    while (copied != length_of_piece(piece)) copy_a_chunk(piece + 1);
    copied = 0;
  }

  void help() {
    while (next_offset_ < bytes_) copy_a_chunk(host_pieces_);
  }

  /// Copies the next chunk, if it lies in the first `pieces`.
  void copy_a_chunk(std::size_t pieces) {
    std::size_t offset = next_offset_;
    do {
      if (offset >= smaller(bytes_, pieces * piece_bytes_)) return std::this_thread::yield();
    } while (!next_offset_.compare_exchange_weak(offset, offset + chunk_bytes));
    const std::size_t length = smaller(bytes_ - offset, chunk_bytes);
    if (to_host_) {
      std::memcpy(to_ + offset, staged(offset), length);
    } else {
      copy_past_caches(staged(offset), from_ + offset, length);
    }
    copied_[offset / piece_bytes_ % slot_count] += length;
  }

  vendor::Stream stream_;
  char* ring_;
  char* to_;
  const char* from_;
  std::size_t bytes_;
  bool to_host_;
  std::size_t piece_bytes_;
  std::size_t pieces_;
  SharedEvent moved_[slot_count];

  /// The host may copy this many pieces: their slots are free, or hold their data.
  std::atomic<std::size_t> host_pieces_;
  std::atomic<std::size_t> next_offset_ = 0;
  /// The bytes of each slot's piece that the host has copied.
  std::atomic<std::size_t> copied_[slot_count] = {};
};

}  // namespace

void staged_copy(vendor::Stream stream, char* ring, void* to, const void* from, std::size_t bytes,
                 bool to_host) {
  StagedCopy(stream, ring, static_cast<char*>(to), static_cast<const char*>(from), bytes, to_host)
      .run();
}

}  // namespace cohort::detail
