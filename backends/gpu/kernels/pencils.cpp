#include <cohort/backends/gpu/kernels/pencils.hpp>

#include <algorithm>
#include <bit>

namespace cohort::detail {
namespace {

constexpr std::uint64_t longest_pencil = 8;
/// A for keeps enough pencils to fill the device this often, so that its last blocks end together.
constexpr std::uint64_t least_waves = 3;
/// Below this many points to a plane, a warp spans planes, and must find them side by side.
constexpr std::uint64_t large_plane = 256;
constexpr std::uint64_t usual_strip_width = 64;
/// Strips start a multiple of this far into a row, so that they share no sector of an aligned one.
constexpr std::uint64_t strip_step = 8;

}  // namespace

Radix Radix::of(std::uint64_t value, int bits) {
  const auto shift = static_cast<unsigned>(std::bit_width(value - 1));
  const __uint128_t scale = __uint128_t{1} << (bits - 1 + shift);
  return {value, static_cast<std::uint64_t>((scale + value - 1) / value), shift};
}

Pencils Pencils::over(const Axis* axes, int rank, bool reduces, std::uint64_t threads) {
  Pencils pencils;
  std::uint64_t plane_rows = 1;
  for (int d = 0; d < rank; ++d) {
    if (axes[d].extent == 0) return pencils;
    pencils.lower[d] = axes[d].lower;
    if (d > 0 && d < rank - 1) plane_rows *= axes[d].extent;
  }
  pencils.row_length = axes[0].extent;
  const std::uint64_t plane = pencils.row_length * plane_rows;
  const std::uint64_t depth = axes[rank - 1].extent;

  const std::uint64_t wanted =
      reduces ? divide_up(plane * depth, threads) : plane * depth / (least_waves * threads);
  const std::uint64_t layers =
      divide_up(depth, std::clamp<std::uint64_t>(wanted, 1, longest_pencil));
  pencils.steps = static_cast<int>(divide_up(depth, layers));
  // An int index cannot take long strides through a dimension that is longer than INT_MAX.
  if (plane >= large_plane || (depth > INT_MAX && axes[rank - 1].lower < 0)) {
    pencils.spacing = pencils.steps;
    pencils.stride = 1;
    pencils.full = depth / pencils.steps;
    pencils.fewer_steps = static_cast<int>(depth % pencils.steps);
  } else {
    pencils.spacing = 1;
    pencils.stride = layers;
    pencils.fewer_steps = pencils.steps - 1;
    pencils.full = depth - pencils.fewer_steps * layers;
  }
  pencils.rows = plane_rows * layers;

  std::uint64_t width = pencils.row_length;
  std::uint64_t strips = 1;
  pencils.has_strips =
      rank > 2 && width >= 2 * usual_strip_width && axes[1].extent >= rows_together;
  if (pencils.has_strips) {
    strips = divide_up(width, usual_strip_width);
    width = round_up(divide_up(width, strips), strip_step);
  }
  pencils.count = width * strips * round_up(pencils.rows, pencils.has_strips ? rows_together : 1);

  pencils.wide = pencils.count > INT32_MAX;
  const int bits = pencils.wide ? 64 : 32;
  pencils.strips = Radix::of(strips, bits);
  for (int d = 0; d < rank - 1; ++d) {
    pencils.radix[d] = Radix::of(d == 0 ? width : axes[d].extent, bits);
  }
  return pencils;
}

}  // namespace cohort::detail
