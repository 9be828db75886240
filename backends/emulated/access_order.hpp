// Which accesses of a block's threads are ordered by a barrier, and which could run at once.
#pragma once

#include <bit>
#include <cstdint>

namespace cohort::detail::emulated {

/// The address in the program of an expression that indexes a View.
using Site = std::uint64_t;
inline constexpr int site_bits = 48;

struct ScratchAccess {
  /// `indexed` left the element as it was: see access_probe.hpp.
  enum Kind : std::uint8_t { indexed, wrote, atomic };

  /// For `indexed`: the expression, how often the thread had waited since its team began, and this
  /// byte's place in its element.
  Site site : site_bits;
  std::uint64_t turn : 16;
  std::uint64_t offset : 10;
  std::uint64_t time : 42;
  std::uint64_t thread : 10;
  std::uint64_t kind : 2;
};

/// Groups of threads that meet are aligned runs, so any two are nested or disjoint. Two accesses
/// are therefore ordered only if their own threads have met in between, and no vector clocks are
/// needed. The clock advances at each meeting.
class AccessOrder {
 public:
  std::uint64_t now() const { return now_; }
  std::uint64_t advance() { return ++now_; }

  void meet_block() { block_met_ = ++now_; }

  /// Lanes of one warp, from `first` to below `stop`.
  void meet_lanes(int first, int stop) {
    const int widest = distance(first, stop - 1);
    lanes_met_[widest][first >> widest] = ++now_;
  }

  /// This thread has handed on what it did so far, as in giving up a lock.
  void release(int thread) { released_[thread] = ++now_; }

  /// Whether nothing orders `earlier` before what `thread` does now.
  bool is_concurrent(const ScratchAccess& earlier, int thread) const {
    const int apart = distance(static_cast<int>(earlier.thread), thread);
    if (apart == 0 || earlier.time < block_met_ || earlier.time < released_[earlier.thread]) {
      return false;
    }
    for (int wide = apart; wide <= warp_distance; ++wide) {
      if (earlier.time < lanes_met_[wide][thread >> wide]) return false;
    }
    return true;
  }

  /// The smallest aligned run that holds both has 2 to this power threads.
  static int distance(int a, int b) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(a ^ b)));
  }

 private:
  static constexpr int most_threads = 1024;
  static constexpr int warp_distance = 6;

  std::uint64_t now_ = 1;
  std::uint64_t block_met_ = 1;
  /// When each run of 1, 2, 4 ... lanes last met.
  std::uint64_t lanes_met_[warp_distance + 1][most_threads] = {};
  std::uint64_t released_[most_threads] = {};
};

}  // namespace cohort::detail::emulated
