// Cuts a host thread's chunk of an MD range into the boxes that it runs. The chunk itself never
// depends on the Walk, so a point keeps its thread from launch to launch.
#pragma once

#include <cohort/core/md/md_loop.hpp>
#include <cohort/core/md/walk.hpp>

namespace cohort::detail {

/// The walk that takes the program's own tiles, one after another.
inline constexpr Walk given_tiles{0, 0, 0};

/// Strips of a few points of each row, followed along another axis. Data that is contiguous along
/// that axis then stays in the cache from one row to the next.
constexpr Walk strips_along(int axis, int width = 32) { return {axis, 0, width}; }

/// The tiles of a box. `Reversed` says that their order is the opposite of that of the points.
template <int N, bool Reversed>
class Tiles {
 public:
  Tiles(const Box<N>& box, const std::uint64_t (&extents)[N]) : box_(box) {
    for (int d = 0; d < N; ++d) extent_[d] = extents[d];
  }

  const Box<N>& box() const { return box_; }
  std::uint64_t extent(int d) const { return extent_[d]; }

  std::uint64_t count() const {
    std::uint64_t product = 1;
    for (int d = 0; d < N; ++d) product *= count_along(d);
    return product;
  }

  /// Returns the current tile, cut to the box, and moves on.
  Box<N> next() {
    Box<N> tile{};
    bool carry = true;
    for (int k = 0; k < N; ++k) {
      const int d = Reversed ? N - 1 - k : k;
      const std::uint64_t room = box_.axis[d].extent - offset_[d];
      tile.axis[d] = {advance(box_.axis[d].lower, offset_[d]), smaller(room, extent_[d])};
      if (!carry) continue;
      carry = room <= extent_[d];
      offset_[d] = carry ? 0 : offset_[d] + extent_[d];
    }
    return tile;
  }

  /// The longest run of tiles from number `begin` that makes a box. It moves `begin` past them, and
  /// not past `end`.
  Box<N> take_box(std::uint64_t& begin, std::uint64_t end, bool reversed) const {
    Box<N> part{};
    std::uint64_t rest = begin, taken = 1;
    bool spans_earlier_axes = true;
    for (int k = 0; k < N; ++k) {
      const int d = reversed ? N - 1 - k : k;
      const std::uint64_t count = count_along(d), at = rest % count;
      const std::uint64_t tiles =
          spans_earlier_axes ? smaller(count - at, (end - begin) / taken) : 1;
      const std::uint64_t offset = at * extent_[d];
      part.axis[d] = {advance(box_.axis[d].lower, offset),
                      at + tiles == count ? box_.axis[d].extent - offset : tiles * extent_[d]};
      spans_earlier_axes = spans_earlier_axes && tiles == count;
      taken *= tiles;
      rest /= count;
    }
    begin += taken;
    return part;
  }

 private:
  std::uint64_t count_along(int d) const { return divide_up(box_.axis[d].extent, extent_[d]); }

  Box<N> box_;
  std::uint64_t extent_[N] = {};
  std::uint64_t offset_[N] = {};
};

/// The points of `box` that are numbered from `begin` to `end`.
template <int N>
struct PointRun {
  Box<N> box;
  std::uint64_t begin;
  std::uint64_t end;
};

/// Gives the points of one chunk, in the order of a Walk.
template <int N, bool Reversed>
class ChunkWalk {
 public:
  /// `items` are what the launch shares out: the program's tiles if `is_tiled`, or else points.
  ChunkWalk(const Tiles<N, Reversed>& items, bool is_tiled, Walk walk, std::uint64_t begin,
            std::uint64_t end)
      : items_(items), tiles_(items), is_tiled_(is_tiled), walk_(walk), begin_(begin), end_(end) {}

  [[gnu::always_inline]] bool next(PointRun<N>& run) {
    if (tiles_left_ == 0) {
      if (begin_ == end_) return false;
      if (!is_tiled_ && walk_ == Walk{}) {
        run = {items_.box(), begin_, end_};
        begin_ = end_;
        return true;
      }
      start_box();
    }
    --tiles_left_;
    const Box<N> tile = tiles_.next();
    run = {tile, 0, tile.points()};
    return true;
  }

 private:
  [[gnu::always_inline]] void start_box() {
    const Box<N> box = items_.take_box(begin_, end_, Reversed && is_tiled_);
    std::uint64_t extents[N];
    for (int d = 0; d < N; ++d) {
      extents[d] = walk_ == given_tiles                   ? items_.extent(d)
                   : walk_.width == 1 || d == walk_.along ? box.axis[d].extent
                   : d == walk_.across                    ? walk_.width
                                                          : 1;
    }
    tiles_ = {box, extents};
    tiles_left_ = tiles_.count();
  }

  const Tiles<N, Reversed>& items_;
  Tiles<N, Reversed> tiles_;
  bool is_tiled_;
  Walk walk_;
  std::uint64_t begin_;
  std::uint64_t end_;
  std::uint64_t tiles_left_ = 0;
};

}  // namespace cohort::detail
