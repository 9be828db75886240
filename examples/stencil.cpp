// The eighth-order Laplacian of a grid, with zeros beyond it. Each team marches a tile along z, and
// its items keep the unfinished sums of eight planes in registers, so a plane is in scratch only
// for one step.
#include "run_example.hpp"

#include <cohort/core/math.hpp>
#include <cohort/core/simd.hpp>

#include <cmath>
#include <type_traits>

namespace stencil {

using Grid = cohort::View<float***, cohort::LayoutRight>;
constexpr int radius = 4;
/// A GPU's widest load, or a host's vector.
constexpr int width = cohort::simd<float>::size() > 4 ? cohort::simd<float>::size() : 4;

COHORT_INLINE constexpr float weight(int distance) {
  const float weights[] = {-205.0F / 24, 8.0F / 5, -1.0F / 5, 8.0F / 315, -1.0F / 560};
  return weights[distance < 0 ? -distance : distance];
}

/// The last extent is a multiple of `width`.
inline void apply(const Grid& output, const Grid::const_type& input) {
  // A host copies at once, and its prefetcher wants long rows.
  constexpr bool on_host =
      std::is_same_v<cohort::DefaultExecutionSpace, cohort::DefaultHostExecutionSpace>;
  constexpr int rows = 16, packs = on_host ? 64 : 16, depth = 64, stages = on_host ? 2 : 4;
  using Policy = cohort::TeamPolicy<cohort::TeamShape<rows, packs>, cohort::LaunchBounds<0, 3>>;
  using Pack = cohort::ElementPack<float, width>;
  using Ring = float[stages][rows + 2 * radius][(packs + 2) * width];
  cohort::ScratchLayout layout;
  const auto ring = layout.aligned(alignof(Pack)).per_team<Ring, cohort::LayoutRight>(0);
  const auto out = cohort::as_packs<width>(output);
  const int nz = out.extent_int(0), ny = out.extent_int(1), nx = out.extent_int(2);
  Policy policy({(nz + depth - 1) / depth, (ny + rows - 1) / rows, (nx + packs - 1) / packs});

  cohort::parallel_for(
      "stencil", policy.set_scratch(layout), COHORT_LAMBDA(const Policy::member_type& team) {
        const int z0 = team.league_index(0) * depth;
        const int y0 = team.league_index(1) * rows;
        const int x0 = team.league_index(2) * packs;
        const int count = cohort::min(+depth, nz - z0) + 2 * radius;
        const auto planes = ring(team);
        const auto in_packs = cohort::as_packs<width>(planes);
        const auto fetch = [&](int p) {
          cohort::copy_async(team, cohort::subview(planes, p % stages, cohort::ALL, cohort::ALL),
                             input, z0 + p - radius, y0 - radius, (x0 - 1) * width);
        };

        auto sums = cohort::per_item<Pack[2 * radius]>(team);
        for (int p = 0; p < stages - 1; ++p) fetch(p);
        for (int p = 0; p < count; ++p) {
          if (p + stages - 1 < count) {
            cohort::wait_copies(team, stages - 2);
            fetch(p + stages - 1);
          } else {
            cohort::wait_copies(team);
          }
          cohort::for_items(team, [&](auto item) {
            const int s = p % stages, y = item[0] + radius, x = item[1] + 1;
            const float* const middle = &planes(s, y, x * width);
            const Pack& centre = in_packs(s, y, x);
            Pack in_plane = weight(0) * centre;
            COHORT_UNROLL
            for (int r = 1; r <= radius; ++r) {
              in_plane += weight(r) * (in_packs(s, y - r, x) + in_packs(s, y + r, x) +
                                       Pack::load(middle - r) + Pack::load(middle + r));
            }
            // This plane adds to those within the radius, and is the last to add to the oldest.
            auto& sum = sums(item);
            const Pack finished = sum[0] + weight(radius) * centre;
            COHORT_UNROLL
            for (int i = 1; i < 2 * radius; ++i) {
              sum[i - 1] = sum[i] + (i == radius ? in_plane : weight(i - radius) * centre);
            }
            sum[2 * radius - 1] = weight(radius) * centre;
            if (p >= 2 * radius && y0 + item[0] < ny && x0 + item[1] < nx) {
              out(z0 + p - 2 * radius, y0 + item[0], x0 + item[1]) = finished;
            }
          });
        }
      });
}

#ifndef EXAMPLE_KERNEL_ONLY  // The benchmarks time the kernel above.

bool run() {
  constexpr int nz = 67, ny = 19, nx = 80;
  const Grid u("u", nz, ny, nx), laplacian("laplacian", nz, ny, nx);
  cohort::parallel_for("fill", u.size(), COHORT_LAMBDA(int e) { u.data()[e] = e % 17 * 0.125F; });
  apply(laplacian, u);

  const auto given = cohort::create_mirror_view_and_copy(cohort::HostSpace{}, u);
  const auto found = cohort::create_mirror_view_and_copy(cohort::HostSpace{}, laplacian);
  const auto at = [&](int z, int y, int x) {
    return z >= 0 && z < nz && y >= 0 && y < ny && x >= 0 && x < nx ? given(z, y, x) : 0;
  };
  for (int e = 0; e < nz * ny * nx; ++e) {
    const int z = e / nx / ny, y = e / nx % ny, x = e % nx;
    double expected = weight(0) * at(z, y, x);
    for (int r = -radius; r <= radius; ++r) {
      if (r != 0) expected += weight(r) * (at(z + r, y, x) + at(z, y + r, x) + at(z, y, x + r));
    }
    if (!(std::abs(found(z, y, x) - expected) < 1e-4)) return false;
  }
  return true;
}

#endif

}  // namespace stencil

#ifndef EXAMPLE_KERNEL_ONLY
int main(int argc, char** argv) { return run_example(argc, argv, stencil::run); }
#endif
