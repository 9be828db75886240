// A matrix product and a wide stencil, as fast as the Kokkos API allows. That takes one kernel for
// GPUs and another for hosts.
#include "../tiles.hpp"

#ifdef BENCH_DIRECT
#include <cohort/core/simd.hpp>
#else
#include <Kokkos_SIMD.hpp>
#endif

#include <algorithm>

namespace bench::tiles::portable {

/// Each thread has 8 x 8 sums, and holds its part of the next tiles while it multiplies these.
struct ProductOnGpu {
  static constexpr int side = 128, depth = 8, threads = 256;
  struct alignas(16) Tiles {
    double a[2][depth][side + 2], b[2][depth][side];
  };
  Product in;

  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const int t = team.team_rank(), across = (in.n + side - 1) / side;
    const int row = team.league_rank() / across * side, column = team.league_rank() % across * side;
    Tiles& tiles = *static_cast<Tiles*>(team.team_shmem().get_shmem_aligned(sizeof(Tiles), 16));
    double sums[8][8] = {}, next_a[4], next_b[4];
    const auto fetch = [&](int k) {
      for (int p = 0; p < 4; ++p) {
        const int i = row + t / 8 + 32 * p, j = column + t % 32 + 32 * p;
        next_a[p] = i < in.m && k + t % 8 < in.k ? in.a(i, k + t % 8) : 0;
        next_b[p] = j < in.n && k + t / 32 < in.k ? in.b(k + t / 32, j) : 0;
      }
    };
    // A thread's rows and columns come in pairs, which one load reads.
    const auto place = [](int first, int i) { return first * 2 + i / 2 * 32 + i % 2; };
    fetch(0);
    for (int start = 0, s = 0; start < in.k; start += depth, s ^= 1) {
      for (int p = 0; p < 4; ++p) {
        tiles.a[s][t % 8][t / 8 + 32 * p] = next_a[p];
        tiles.b[s][t / 32][t % 32 + 32 * p] = next_b[p];
      }
      team.team_barrier();  // These tiles are whole, and the others are free.
      fetch(start + depth);
      BENCH_UNROLL
      for (int k = 0; k < depth; ++k) {
        BENCH_UNROLL
        for (int e = 0; e < 64; ++e) {
          sums[e / 8][e % 8] +=
              tiles.a[s][k][place(t / 16, e / 8)] * tiles.b[s][k][place(t % 16, e % 8)];
        }
      }
    }
    BENCH_UNROLL
    for (int e = 0; e < 64; ++e) {
      const int i = row + place(t / 16, e / 8), j = column + place(t % 16, e % 8);
      if (i < in.m && j < in.n) in.c(i, j) = sums[e / 8][e % 8];
    }
  }

  template <class Policy = Kokkos::TeamPolicy<Kokkos::LaunchBounds<threads, 1>>>
  void launch() const {
    Policy policy((in.m + side - 1) / side * ((in.n + side - 1) / side), threads);
    Kokkos::parallel_for(label(), policy.set_scratch_size(0, Kokkos::PerTeam(sizeof(Tiles) + 16)),
                         *this);
  }
};

/// Packed tiles, and a block of SIMD sums that stays in registers.
template <class Simd>
struct ProductOnHost {
  static constexpr int side = 128, depth = 64, width = static_cast<int>(Simd::size());
  static constexpr int rows = 4, vectors = width == 8 ? 4 : 2, panel = vectors * width;
  Product in;

  void operator()(int block) const {
    const int across = (in.n + side - 1) / side;
    const int row = block / across * side, column = block % across * side;
    const int height = std::min(+side, in.m - row), breadth = std::min(+side, in.n - column);
    Simd sums[side][side / width];
    std::fill_n(sums[0], side * side / width, Simd(0.0));
    alignas(64) double a[side][depth] = {}, b[depth][side] = {};
    for (int start = 0; start < in.k; start += depth) {
      const int length = std::min(+depth, in.k - start);
      for (int i = 0; i < height; ++i) std::copy_n(&in.a(row + i, start), length, a[i]);
      for (int k = 0; k < length; ++k) std::copy_n(&in.b(start + k, column), breadth, b[k]);
      for (int j = 0; j < side; j += panel) {
        for (int i = 0; i < side; i += rows) {
          Simd held[rows * vectors];
          const auto sum = [&](int e) -> Simd& {
            return sums[i + e / vectors][j / width + e % vectors];
          };
          for (int e = 0; e < rows * vectors; ++e) held[e] = sum(e);
          for (int k = 0; k < length; ++k) {
            for (int e = 0; e < rows * vectors; ++e) {
              const Simd right(&b[k][j + e % vectors * width], KE::element_aligned_tag());
              held[e] = Kokkos::fma(Simd(a[i + e / vectors][k]), right, held[e]);
            }
          }
          for (int e = 0; e < rows * vectors; ++e) sum(e) = held[e];
        }
      }
    }
    for (int i = 0; i < height; ++i) {
      for (int j = 0; j < breadth; ++j) in.c(row + i, column + j) = sums[i][j / width][j % width];
    }
  }

  void launch() const {
    Kokkos::parallel_for(label(), (in.m + side - 1) / side * ((in.n + side - 1) / side), *this);
  }
};

Result product(const Size& size) {
  const std::conditional_t<on_host, ProductOnHost<KE::simd<double>>, ProductOnGpu> kernel{
      Product(size)};
  return kernel.in.time([&] { kernel.launch(); });
}

constexpr int radius = Cube::radius, margin = BorderedCube::margin;

struct Point {
  Kokkos::View<const float***, Kokkos::LayoutRight> in;
  Cube::Grid out;

  KOKKOS_FUNCTION void operator()(int z, int y, int x) const {
    float sum = Cube::weight(0) * in(z, y, x);
    BENCH_UNROLL
    for (int r = 1; r <= radius; ++r) {
      sum += Cube::weight(r) * (in(z - r, y, x) + in(z + r, y, x) + in(z, y - r, x) +
                                in(z, y + r, x) + in(z, y, x - r) + in(z, y, x + r));
    }
    out(z, y, x) = sum;
  }
};

Result stencil_by_points(const Size& size) {
  const BorderedCube cube(size);
  const int n = cube.n;
  using Box =
      Kokkos::MDRangePolicy<Kokkos::Rank<3, Kokkos::Iterate::Right, Kokkos::Iterate::Right>>;
  const Box box({radius, radius, margin}, {radius + n, radius + n, margin + n},
                {on_host ? 64 : 2, on_host ? 16 : 4, on_host ? n : 32});
  return cube.time([&] { Kokkos::parallel_for(label(), box, Point{cube.wide_in, cube.wide_out}); });
}

/// Each thread keeps nine planes of its four points in registers, and the middle one is in scratch.
struct MarchOnGpu {
  struct alignas(16) Four {
    float at[4];
  };
  using Planes = Four[2][16 + 2 * radius][18];
  static constexpr int depth = 64;
  BorderedCube cube;

  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const int n = cube.n, x = team.team_rank() % 16, y = team.team_rank() / 16;
    const int row = (n + 2 * margin) / 4, plane = row * (n + 2 * radius), tile = team.league_rank();
    int at = (radius + tile / (n / 64) / (n / 16) * depth) * plane +
             (radius + tile / (n / 64) % (n / 16) * 16 + y) * row + margin / 4 +
             tile % (n / 64) * 16 + x;
    const auto* const in = reinterpret_cast<const Four*>(cube.wide_in.data());
    auto* const out = reinterpret_cast<Four*>(cube.wide_out.data());
    Planes& planes = *static_cast<Planes*>(team.team_shmem().get_shmem_aligned(sizeof(Planes), 16));
    const int to_halo_row = y < radius ? -radius : 16 - radius, to_halo_column = x < 1 ? -1 : 15;
    Four queue[9];
    for (int r = 1; r < 9; ++r) queue[r] = in[at + (r - 5) * plane];
    for (int z = 0; z < depth; ++z, at += plane) {
      auto& middle = planes[z % 2];
      for (int r = 0; r < 8; ++r) queue[r] = queue[r + 1];
      queue[8] = in[at + radius * plane];
      if (y < 2 * radius) middle[y + radius + to_halo_row][x + 1] = in[at + to_halo_row * row];
      if (x < 2) middle[y + radius][x + 1 + to_halo_column] = in[at + to_halo_column];
      middle[y + radius][x + 1] = queue[4];
      team.team_barrier();  // This plane is whole, and the other is free.
      const Four line[] = {middle[y + radius][x], queue[4], middle[y + radius][x + 2]};
      Four sum;
      for (int v = 0; v < 4; ++v) sum.at[v] = Cube::weight(0) * queue[4].at[v];
      BENCH_UNROLL
      for (int r = 1; r <= radius; ++r) {
        const Four up = middle[y + radius - r][x + 1], down = middle[y + radius + r][x + 1];
        for (int v = 0; v < 4; ++v) {
          sum.at[v] +=
              Cube::weight(r) *
              (up.at[v] + down.at[v] + queue[4 - r].at[v] + queue[4 + r].at[v] +
               line[(4 + v - r) / 4].at[(4 + v - r) % 4] + line[(4 + v + r) / 4].at[(v + r) % 4]);
        }
      }
      out[at] = sum;
    }
  }

  template <class Policy = Kokkos::TeamPolicy<Kokkos::LaunchBounds<256, 3>>>
  void launch() const {
    Policy policy(cube.n / 64 * (cube.n / 16) * (cube.n / depth), 256);
    Kokkos::parallel_for(label(), policy.set_scratch_size(0, Kokkos::PerTeam(sizeof(Planes) + 16)),
                         *this);
  }
};

/// Blocks of whole rows, of which nine planes stay in the cache.
struct MarchOnHost {
  static constexpr int rows = 16, depth = 64;
  BorderedCube cube;

  void operator()(int block) const {
    const int n = cube.n, z0 = block / (n / rows) * depth, y0 = block % (n / rows) * rows;
    const std::ptrdiff_t row = n + 2 * margin, plane = row * (n + 2 * radius);
    for (int line = 0; line < depth * rows; ++line) {
      const int z = radius + z0 + line / rows, y = radius + y0 + line % rows;
      apply_to_row(&cube.wide_out(z, y, margin), &cube.wide_in(z, y, margin), n, row, plane);
    }
  }

  [[gnu::noinline]] static void apply_to_row(float* __restrict out, const float* __restrict in,
                                             int n, std::ptrdiff_t row, std::ptrdiff_t plane) {
    for (std::ptrdiff_t x = 0; x < n; ++x) {
      float sum = Cube::weight(0) * in[x];
      for (int r = 1; r <= radius; ++r) {
        sum += Cube::weight(r) * (in[x - r * plane] + in[x + r * plane] + in[x - r * row] +
                                  in[x + r * row] + in[x - r] + in[x + r]);
      }
      out[x] = sum;
    }
  }

  template <class Policy = Kokkos::RangePolicy<>>
  void launch() const {
    Kokkos::parallel_for(label(), Policy(0, cube.n / rows * (cube.n / depth)), *this);
  }
};

Result stencil_by_marching(const Size& size) {
  const std::conditional_t<on_host, MarchOnHost, MarchOnGpu> kernel{BorderedCube(size)};
  return kernel.cube.time([&] { kernel.launch(); });
}

const Group cases("Tiled team kernels",
                  {product_case("", product), stencil_case("", stencil_by_points),
                   stencil_case(".marching", stencil_by_marching)});

}  // namespace bench::tiles::portable
