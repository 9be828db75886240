// Cuts the items of a host launch into chunks.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cohort::detail {

/// A contiguous range of a launch's items, which one thread or one team runs.
struct Chunk {
  std::size_t index;
  std::uint64_t begin;
  std::uint64_t end;
};

/// The chunks depend on the arguments alone, so a reduction repeats under any schedule.
class Partition {
 public:
  /// A static schedule has one chunk for each of `most_at_once` threads or teams, and a dynamic one
  /// has more. Each starts at a multiple of `grain`, which is a policy's chunk_size or 0.
  /// `result_bytes` is what the launch keeps for each chunk, and limits their number.
  Partition(std::uint64_t items, int most_at_once, bool dynamic = false, int grain = 0,
            std::size_t result_bytes = 0);

  std::uint64_t items() const { return items_; }
  std::size_t size() const { return size_; }
  /// How many threads, or teams, share the chunks.
  int concurrency() const { return concurrency_; }
  /// Whether some of them must take more than one.
  bool has_spare_chunks() const { return size_ > static_cast<std::size_t>(concurrency_); }
  Chunk operator[](std::size_t index) const;

 private:
  std::uint64_t items_;
  std::size_t size_;
  unsigned grain_;
  int concurrency_;
};

}  // namespace cohort::detail
