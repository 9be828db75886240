#include <cohort/backends/emulated/scratch_watch.hpp>

#include <cohort/backends/emulated/device.hpp>
#include <cohort/backends/emulated/memory.hpp>
#include <cohort/backends/emulated/sanitizer.hpp>

#include <algorithm>
#include <array>
#include <cstring>

namespace cohort::detail::emulated {
namespace {

using vendor::guard_bytes;

/// Unlike any run of equal bytes, or of small numbers, that a kernel might write.
constexpr auto guard_pattern = [] {
  std::array<char, guard_bytes> pattern{};
  for (std::size_t i = 0; i < pattern.size(); ++i) pattern[i] = static_cast<char>(0xA5 + i % 7 * 9);
  return pattern;
}();

char* guard_of(const ScratchPool& pool) {
  return pool.bytes > 0 ? pool.start + pool.bytes : nullptr;
}

}  // namespace

void ScratchWatch::start(int league_rank, ScratchPool level0, ScratchPool level1) {
  if (league_rank <= league_rank_) return;
  stop();
  league_rank_ = league_rank;
  pools_[0] = level0;
  pools_[1] = level1;
  for (const ScratchPool& pool : pools_) {
    char* const guard = guard_of(pool);
    if (guard == nullptr) continue;
    fill_with_poison(pool.start, pool.bytes);
    std::ranges::copy(guard_pattern, guard);
    // The sanitizer stops at the very access, and sees reads too.
    if (has_address_sanitizer()) __asan_poison_memory_region(guard, guard_bytes);
  }
}

void ScratchWatch::stop() {
  for (ScratchPool& pool : pools_) {
    if (has_address_sanitizer() && guard_of(pool) != nullptr) {
      __asan_unpoison_memory_region(guard_of(pool), guard_bytes);
    }
    pool = {};
  }
  league_rank_ = -1;
}

std::optional<std::string> ScratchWatch::overrun() const {
  if (has_address_sanitizer()) return std::nullopt;
  for (const int level : {0, 1}) {
    const char* const guard = guard_of(pools_[level]);
    if (guard == nullptr || std::memcmp(guard, guard_pattern.data(), guard_bytes) == 0) continue;
    const auto offset =
        std::mismatch(guard, guard + guard_bytes, guard_pattern.begin()).first - guard;
    return format_text(
        "a scratch overrun: it wrote to byte %zu of level %d, where the team has %zu bytes",
        pools_[level].bytes + offset, level, pools_[level].bytes);
  }
  return std::nullopt;
}

}  // namespace cohort::detail::emulated
