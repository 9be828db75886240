#include <cohort/backends/host/partition.hpp>

#include <cohort/core/base/arithmetic.hpp>

#include <algorithm>

namespace cohort::detail {

Partition::Partition(std::uint64_t items, int most_at_once, bool dynamic, int grain,
                     std::size_t result_bytes)
    : items_(items), grain_(std::max(grain, 1)) {
  // Enough to even out uneven items, and few enough that taking the next one costs little.
  constexpr std::uint64_t dynamic_chunks_per_thread = 64;
  // Each chunk's result has to be initialized and joined, so large ones get fewer chunks.
  constexpr std::uint64_t most_result_bytes_per_thread = std::uint64_t{64} << 10;
  const std::uint64_t grains = grain_ == 1 ? items : divide_up(items, grain_);
  std::uint64_t most_chunks = most_at_once;
  if (dynamic && most_at_once > 1) {
    const std::uint64_t each = std::clamp<std::uint64_t>(
        most_result_bytes_per_thread / larger(result_bytes, 1), 1, dynamic_chunks_per_thread);
    most_chunks = grain > 0 && result_bytes == 0 ? grains : most_chunks * each;
  }
  size_ = std::min(grains, most_chunks);
  concurrency_ = static_cast<int>(std::min<std::uint64_t>(size_, most_at_once));
}

Chunk Partition::operator[](std::size_t index) const {
  const std::uint64_t grains = grain_ == 1 ? items_ : divide_up(items_, grain_);
  const auto start = [&](std::size_t chunk) {
    return chunk == size_ ? items_ : split_point(grains, size_, chunk) * grain_;
  };
  return {index, start(index), start(index + 1)};
}

}  // namespace cohort::detail
