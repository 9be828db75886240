#include <cohort/backends/gpu/kernels/pencils.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <numeric>
#include <tuple>

namespace cohort::detail {
namespace {

constexpr std::uint64_t longest_pencil = 8;
/// A thread's later steps reach a cache line long after its first, when memory has closed that row.
constexpr std::uint64_t longest_transposing_pencil = 2;
/// A for keeps enough pencils to fill the device this often, so that its last blocks end together.
constexpr std::uint64_t least_waves = 3;
/// Below this many points to a plane, a warp spans planes, and must find them side by side.
constexpr std::uint64_t large_plane = 256;
constexpr std::uint64_t usual_strip_width = 64;
/// Strips start a multiple of this far into a row, so that they share no sector of an aligned one.
constexpr std::uint64_t strip_step = 8;
constexpr unsigned log_usual_rows = 2;

/// The rows of a block, where a Walk's patch does not involve the slowest dimension.
constexpr unsigned log_patch_rows = 3;
constexpr std::uint64_t patch_points = 32;

/// The axes that a pencil's digits stand for: the walk's own, and then the nearest to those. The
/// slowest stays last, since a kernel is compiled to step along it.
std::array<int, max_rank> axes_in_order(Walk walk, int rank) {
  std::array<int, max_rank> order{};
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int a, int b) {
    const auto key = [&](int d) {
      return std::tuple(std::max(d, rank - 2), d != walk.along, d != walk.across,
                        std::abs(d - walk.along), d);
    };
    return key(a) < key(b);
  });
  return order;
}

std::uint64_t interleaved_pencils(Walk walk, int rank, std::uint64_t depth) {
  const int slowest = rank - 1;
  if (walk.along != slowest && walk.across != slowest) return 1;
  std::uint64_t wanted = walk.along == slowest ? patch_points / walk.width : walk.width;
  // A stencil of rank 2 gains more from a block's further rows than from longer ones.
  if (walk.width == 1 && rank > 2 && depth >= 2 * usual_strip_width) wanted = usual_strip_width;
  // A row that would not give each thread two points is taken whole.
  return depth < 2 * wanted ? depth : wanted;
}

}  // namespace

Radix Radix::of(std::uint64_t value, int bits) {
  const auto shift = static_cast<unsigned>(std::bit_width(value - 1));
  const __uint128_t scale = __uint128_t{1} << (bits - 1 + shift);
  return {value, static_cast<std::uint64_t>((scale + value - 1) / value), shift};
}

Walk first_gpu_walk(const Axis* axes, int rank, bool views_oppose_order) {
  if (!views_oppose_order) return {};
  if (axes[rank - 1].extent >= longest_pencil) return {rank - 1, 0, 4};
  // One thread takes all of so short a row, and the next row is the one to have beside it.
  return rank > 2 ? Walk{rank - 2, 0, 4} : Walk{};
}

std::vector<Walk> gpu_walks_near(Walk best, int rank) {
  const auto [along, across, width] = best;
  std::vector<Walk> walks{{along, along, 1}};
  if (width > 1) walks.push_back({along, across, width == 2 ? 4 : 2});
  if (width == 4) walks.push_back({across, along, 4});
  for (int other = rank - 1; other >= 0 && width != 2; --other) {
    if (other != along) walks.push_back({along, other, width == 1 ? 2 : 4});
  }
  return walks;
}

Pencils Pencils::over(const Axis* axes, int rank, Walk walk, bool reduces, std::uint64_t threads) {
  Pencils pencils;
  if (std::any_of(axes, axes + rank, [](const Axis& axis) { return axis.extent == 0; })) {
    return pencils;
  }
  const int slowest = rank - 1;
  const std::array<int, max_rank> order = axes_in_order(walk, rank);
  Axis by_digit[max_rank] = {};
  std::uint64_t plane_rows = 1;
  for (int d = 0; d < rank; ++d) {
    by_digit[d] = axes[order[d]];
    pencils.digit_of[order[d]] = static_cast<std::uint8_t>(d);
    pencils.is_permuted |= order[d] != d;
    pencils.lower[d] = by_digit[d].lower;
    if (d > 0 && d < slowest) plane_rows *= by_digit[d].extent;
  }
  pencils.row_length = by_digit[0].extent;
  const std::uint64_t plane = pencils.row_length * plane_rows;
  const std::uint64_t depth = axes[slowest].extent;
  const std::uint64_t together = interleaved_pencils(walk, rank, depth);
  pencils.is_interleaved = together > 1;

  const std::uint64_t wanted =
      reduces ? divide_up(plane * depth, threads) : plane * depth / (least_waves * threads);
  const bool transposes = walk.width == 4 || (walk.width == 2 && walk.along == slowest);
  const std::uint64_t longest =
      transposes && !reduces ? longest_transposing_pencil : longest_pencil;
  const std::uint64_t layers =
      divide_up(depth, together * std::clamp<std::uint64_t>(wanted, 1, longest));
  pencils.steps = static_cast<int>(divide_up(depth, together * layers));
  // An int index cannot take long strides through a dimension that is longer than INT_MAX.
  if (pencils.is_interleaved || plane >= large_plane ||
      (depth > INT_MAX && axes[slowest].lower < 0)) {
    pencils.spacing = together * pencils.steps;
    pencils.stride = together;
    pencils.full = depth / pencils.spacing;
    pencils.fewer_steps = static_cast<int>(depth % pencils.spacing / together);
    pencils.longer = static_cast<unsigned>(depth % together);
  } else {
    pencils.spacing = 1;
    pencils.stride = layers;
    pencils.fewer_steps = pencils.steps - 1;
    pencils.full = depth - pencils.fewer_steps * layers;
  }
  pencils.rows = plane_rows * layers;

  const bool patch_is_in_plane = !pencils.is_interleaved && walk.along != walk.across;
  const std::uint64_t usual_width =
      patch_is_in_plane ? patch_points / walk.width : usual_strip_width;
  const unsigned log_rows = patch_is_in_plane ? log_patch_rows : log_usual_rows;
  std::uint64_t width = pencils.row_length;
  std::uint64_t strips = 1;
  if (rank > 2 && !pencils.is_interleaved && width >= 2 * usual_width &&
      by_digit[1].extent >= 1U << log_usual_rows) {
    pencils.log_rows_together = log_rows;
    strips = divide_up(width, usual_width);
    width = round_up(divide_up(width, strips), strip_step);
  }
  pencils.count =
      together * width * strips * round_up(pencils.rows, 1U << pencils.log_rows_together);

  pencils.wide = pencils.count > INT32_MAX;
  const int bits = pencils.wide ? 64 : 32;
  pencils.interleaved = Radix::of(together, bits);
  pencils.strips = Radix::of(strips, bits);
  for (int d = 0; d < slowest; ++d) {
    pencils.radix[d] = Radix::of(d == 0 ? width : by_digit[d].extent, bits);
  }
  return pencils;
}

}  // namespace cohort::detail
