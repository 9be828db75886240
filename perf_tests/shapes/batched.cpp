// Batched team kernels in the Kokkos API. Each is written as its manual teaches, with shared values
// in scratch; and as ".registers", which keeps a value for each thread across barriers by hand.
#include <bit>
#include <type_traits>

#include "../batched.hpp"

#ifdef BENCH_DIRECT
#include <cohort/core/math.hpp>
#endif

namespace bench::batched::portable {

/// A register on a GPU, where thread or lane t uses only entry t, and an array on a host.
template <class T, int N>
struct Private {
  T each[on_host ? N : 1];
  KOKKOS_FUNCTION T& operator[](int t) { return each[on_host ? t : 0]; }
};

/// For a team of Rows x Columns threads on a GPU, and of one on a host.
template <int Rows, int Columns, class Visit>
KOKKOS_INLINE_FUNCTION __attribute__((always_inline)) void each_thread(const Member& team,
                                                                       const Visit& visit) {
  if constexpr (on_host) {
    for (int j = 0; j < Rows; ++j) {
      BENCH_INDEPENDENT
      for (int i = 0; i < Columns; ++i) visit(j * Columns + i, j, i);
    }
  } else {
    const auto t = static_cast<unsigned>(team.team_rank());
    visit(t, t / Columns, t % Columns);
  }
}

template <int Threads, int Blocks = 1>
auto fixed_teams(int league) {
  return Kokkos::TeamPolicy<Kokkos::LaunchBounds<Threads, Blocks>>(league, on_host ? 1 : Threads);
}

template <int N>
struct Laplacian {
  using Planes = Scratch<double[4 * N + 2][N][N]>;
  Elements<N> in;

  static Result run(int count) {
    const Laplacian kernel{Elements<N>(count)};
    const auto policy =
        team_policy(count, N * N * N).set_scratch_size(0, Kokkos::PerTeam(Planes::shmem_size()));
    return kernel.in.time([&] { Kokkos::parallel_for(label(), policy, kernel); });
  }

  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const int e = team.league_rank();
    const Planes s(team.team_scratch(0));
    constexpr int d = 4 * N, transpose = d + 1;
    const auto each_point = [&](const auto& visit) {
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, on_host ? N * N : N * N * N), [&](int p) {
        if constexpr (on_host) {
          Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, N),
                               [&](int i) { visit(p / N, p % N, i); });
        } else {
          visit(p / (N * N), p / N % N, p % N);
        }
      });
      team.team_barrier();  // Each step reads what others wrote in the one before.
    };
    each_point([&](int k, int j, int i) {
      s(3 * N + k, j, i) = in.u(e, k, j, i);
      if (k == 0) s(d, j, i) = s(transpose, i, j) = in.d[j][i];
    });
    each_point([&](int k, int j, int i) {
      double g[6], x = 0, y = 0, z = 0;
      for (int c = 0; c < 6; ++c) g[c] = in.metric(e, c, k, j, i);
      for (int m = 0; m < N; ++m) {
        x += s(transpose, m, i) * s(3 * N + k, j, m);
        y += s(d, j, m) * s(3 * N + k, m, i);
        z += s(d, k, m) * s(3 * N + m, j, i);
      }
      s(k, j, i) = g[0] * x + g[1] * y + g[2] * z;
      s(N + k, j, i) = g[1] * x + g[3] * y + g[4] * z;
      s(2 * N + k, j, i) = g[2] * x + g[4] * y + g[5] * z;
    });
    each_point([&](int k, int j, int i) {
      double sum = 0;
      for (int m = 0; m < N; ++m) {
        sum +=
            s(d, m, i) * s(k, j, m) + s(d, m, j) * s(N + k, m, i) + s(d, m, k) * s(2 * N + m, j, i);
      }
      in.w(e, k, j, i) = sum;
    });
  }
};

template <int N>
struct LaplacianInRegisters {
  using Planes = Scratch<double[N + 6][N][N]>;
  Elements<N> in;

  static Result run(int count) {
    const LaplacianInRegisters kernel{Elements<N>(count)};
    const auto policy = fixed_teams<N * N, 16 / ((N * N + 31) / 32)>(count).set_scratch_size(
        0, Kokkos::PerTeam(Planes::shmem_size()));
    return kernel.in.time([&] { Kokkos::parallel_for(label(), policy, kernel); });
  }

  KOKKOS_FUNCTION __attribute__((flatten)) void operator()(const Member& team) const {
    const int e = team.league_rank();
    const Planes s(team.team_scratch(0));
    constexpr int d = N, transpose = N + 1;
    Private<double, N * N> column[N], sums[N] = {};
    each_thread<N, N>(team, [&](int t, int j, int i) {
      s(d, j, i) = s(transpose, i, j) = in.d[j][i];
      BENCH_UNROLL
      for (int k = 0; k < N; ++k) s(k, j, i) = column[k][t] = in.u(e, k, j, i);
    });
    team.team_barrier();  // The element is in scratch.
    BENCH_UNROLL
    for (int k = 0; k < N; ++k) {
      const int flux = N + 2 + k % 2 * 2;
      each_thread<N, N>(team, [&](int t, int j, int i) {
        double g[6], x = 0, y = 0, z = 0;
        BENCH_UNROLL
        for (int c = 0; c < 6; ++c) g[c] = in.metric(e, c, k, j, i);
        BENCH_UNROLL
        for (int m = 0; m < N; ++m) {
          x += s(transpose, m, i) * s(k, j, m);
          y += s(d, j, m) * s(k, m, i);
          z += in.d[k][m] * column[m][t];
        }
        s(flux, j, i) = g[0] * x + g[1] * y + g[2] * z;
        s(flux + 1, j, i) = g[1] * x + g[3] * y + g[4] * z;
        const double along_column = g[2] * x + g[4] * y + g[5] * z;
        BENCH_UNROLL
        for (int m = 0; m < N; ++m) sums[m][t] += in.d[k][m] * along_column;
      });
      team.team_barrier();  // The plane's fluxes are written.
      each_thread<N, N>(team, [&](int t, int j, int i) {
        BENCH_UNROLL
        for (int m = 0; m < N; ++m) {
          sums[k][t] += s(d, m, i) * s(flux, j, m);
          sums[k][t] += s(transpose, j, m) * s(flux + 1, m, i);
        }
      });
    }
    each_thread<N, N>(team, [&](int t, int j, int i) {
      BENCH_UNROLL
      for (int k = 0; k < N; ++k) in.w(e, k, j, i) = sums[k][t];
    });
  }
};

template <int N>
struct Softmax {
  using Row = Scratch<float[N]>;
  Rows<N> in;

  static Result run(int count) {
    const Softmax kernel{Rows<N>(count)};
    const auto policy = team_policy(count, N).set_scratch_size(on_host || N > 8192 ? 1 : 0,
                                                               Kokkos::PerTeam(Row::shmem_size()));
    return kernel.in.time([&] { Kokkos::parallel_for(label(), policy, kernel); });
  }

  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const int i = team.league_rank();
    const Row row(team.team_scratch(on_host || N > 8192 ? 1 : 0));
    const auto all = Kokkos::TeamThreadRange(team, N);
    float top = 0, sum = 0;
    Kokkos::parallel_reduce(
        all,
        [&](int j, float& most) {
          row(j) = static_cast<float>(in.x(i, j));
          most = row(j) > most ? row(j) : most;
        },
        Kokkos::Max<float>(top));
    Kokkos::parallel_reduce(
        all, [&](int j, float& part) { part += row(j) = Kokkos::exp(row(j) - top); }, sum);
    const float scale = 1 / sum;
    Kokkos::parallel_for(all,
                         [&](int j) { in.y(i, j) = static_cast<KE::bhalf_t>(row(j) * scale); });
  }
};

template <int N>
struct SoftmaxInRegisters {
  static constexpr int threads = N / 16;
  struct alignas(16) Pack {
    KE::bhalf_t each[8];
  };
  Rows<N> in;

  static Result run(int count) {
    const SoftmaxInRegisters kernel{Rows<N>(count)};
    return kernel.in.time(
        [&] { Kokkos::parallel_for(label(), fixed_teams<threads>(count), kernel); });
  }

  /// For x from -80 to 0. On a host it is a polynomial, since a call would not vectorise.
  KOKKOS_FUNCTION static float exponential(float x) {
    if constexpr (!on_host) return Kokkos::exp2(x * 1.44269504F);
    const float y = x * 1.44269504F;
    const int n = __builtin_bit_cast(int, y + 0x1.8p23F) - 0x4B400000;
    const float f = y - static_cast<float>(n);
    const float power =
        1 +
        f * (0.693147F + f * (0.240222F + f * (0.0555073F + f * (0.00967151F + f * 0.00132647F))));
    return power * __builtin_bit_cast(float, (n + 127) << 23);
  }

  KOKKOS_FUNCTION __attribute__((flatten)) void operator()(const Member& team) const {
    const auto* const x = reinterpret_cast<const Pack*>(&in.x(team.league_rank(), 0));
    auto* const y = reinterpret_cast<Pack*>(&in.y(team.league_rank(), 0));
    Private<float, threads> values[16], tops, sums = {};
    each_thread<1, threads>(team, [&](int t, int, int) {
      tops[t] = -1e30F;
      BENCH_UNROLL
      for (int p = 0; p < 2; ++p) {
        const Pack pack = x[p * threads + t];
        BENCH_UNROLL
        for (int i = 0; i < 8; ++i) {
          const float value = values[8 * p + i][t] = static_cast<float>(pack.each[i]);
          tops[t] = value > tops[t] ? value : tops[t];
        }
      }
    });
    float top = -1e30F, sum = 0;
    each_thread<1, threads>(team, [&](int t, int, int) { top = tops[t] > top ? tops[t] : top; });
    if (!on_host) team.team_reduce(Kokkos::Max<float>(top));
    BENCH_UNROLL
    for (auto& value : values) {
      each_thread<1, threads>(
          team, [&](int t, int, int) { sums[t] += value[t] = exponential(value[t] - top); });
    }
    each_thread<1, threads>(team, [&](int t, int, int) { sum += sums[t]; });
    if (!on_host) team.team_reduce(Kokkos::Sum<float>(sum));
    const float scale = 1 / sum;
    BENCH_UNROLL
    for (int p = 0; p < 2; ++p) {
      each_thread<1, threads>(team, [&](int t, int, int) {
        Pack pack;
        BENCH_UNROLL
        for (int i = 0; i < 8; ++i)
          pack.each[i] = static_cast<KE::bhalf_t>(values[8 * p + i][t] * scale);
        y[p * threads + t] = pack;
      });
    }
  }
};

/// A thread takes a system, and its lanes take the rows.
template <int N, bool InRegisters>
struct LuByLanes {
  static constexpr int lanes = std::bit_ceil<unsigned>(N), threads = on_host ? 1 : 128 / lanes;
  using Square = Scratch<double[N + 1][N + 1]>;
  using Pivot = Kokkos::MaxLoc<double, int>;
  Systems<N> in;

  static Result run(int count) {
    const LuByLanes kernel{Systems<N>(count)};
    const auto policy =
        Kokkos::TeamPolicy<Kokkos::LaunchBounds<128>>(count / threads, threads, lanes)
            .set_scratch_size(0, Kokkos::PerThread(Square::shmem_size()));
    return kernel.in.time([&] { Kokkos::parallel_for(label(), policy, kernel); });
  }

  KOKKOS_FUNCTION __attribute__((flatten)) void operator()(const Member& team) const {
    const int system = team.league_rank() * threads + team.team_rank();
    const Square s(team.thread_scratch(0));
    if constexpr (InRegisters) {
      in_registers(team, system, s);
    } else {
      in_scratch(team, system, s);
    }
  }

  template <class Visit>
  KOKKOS_FUNCTION static void each_lane(const Member& team, int begin, int end,
                                        const Visit& visit) {
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, begin, end), visit);
  }

  template <class SizeOf>
  KOKKOS_FUNCTION static int largest(const Member& team, int begin, const SizeOf& size_of) {
    Pivot::value_type best;
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(team, begin, N),
        [&](int i, Pivot::value_type& most) {
          if (const double size = size_of(i); size > most.val) most.val = size, most.loc = i;
        },
        Pivot(best));
    return best.loc;
  }

  KOKKOS_FUNCTION void in_scratch(const Member& team, int system, const Square& s) const {
    for (int j = 0; j <= N; ++j)
      each_lane(team, 0, N, [&](int i) { s(j, i) = in.a(system, j, i); });
    for (int k = 0; k < N; ++k) {
      const int pivot = largest(team, k, [&](int i) { return Kokkos::abs(s(k, i)); });
      each_lane(team, k, N + 1, [&](int j) { Kokkos::kokkos_swap(s(j, k), s(j, pivot)); });
      const double scale = 1 / s(k, k);
      each_lane(team, k + 1, N, [&](int i) {
        const double factor = s(k, i) * scale;
        for (int j = k + 1; j <= N; ++j) s(j, i) -= factor * s(j, k);
      });
    }
    for (int k = N - 1; k >= 0; --k) {
      const double known = s(N, k) / s(k, k);
      each_lane(team, 0, k, [&](int i) { s(N, i) -= s(k, i) * known; });
      Kokkos::single(Kokkos::PerThread(team), [&] { in.x(system, k) = known; });
    }
  }

  /// Kokkos has no portable shuffle, so on a GPU each pivot row goes through scratch.
  KOKKOS_FUNCTION void in_registers(const Member& team, int system, const Square& s) const {
    const auto each_row = [&](const auto& visit) {
      if constexpr (on_host) {
        each_thread<1, N>(team, [&](int i, int, int) { visit(i); });
      } else {
        each_lane(team, 0, N, visit);
      }
    };
    const auto one_row = [&](int row, const auto& visit) {
      on_host ? visit(row) : each_lane(team, 0, N, [&](int i) {
        if (i == row) visit(i);
      });
    };
    Private<double, N> a[N + 1];
    Private<int, N> step;
    int pivots[N];
    each_row([&](int i) {
      step[i] = N;
      BENCH_UNROLL
      for (int j = 0; j <= N; ++j) a[j][i] = in.a(system, j, i);
    });
    BENCH_UNROLL
    for (int k = 0; k < N; ++k) {
      pivots[k] = largest(team, 0, [&](int i) { return step[i] == N ? Kokkos::abs(a[k][i]) : -1; });
      one_row(pivots[k], [&](int i) {
        step[i] = k;
        s(k, k) = 1 / a[k][i];
        BENCH_UNROLL
        for (int j = k + 1; j <= N; ++j) s(k, j) = a[j][i];
      });
      const double scale = s(k, k);
      each_row([&](int i) {
        const double factor = a[k][i] * (step[i] == N ? scale : 0);
        BENCH_UNROLL
        for (int j = k + 1; j <= N; ++j) a[j][i] -= factor * s(k, j);
      });
    }
    BENCH_UNROLL
    for (int k = N - 1; k >= 0; --k) {
      one_row(pivots[k], [&](int i) { s(N, k) = a[N][i] * s(k, k); });
      const double known = s(N, k);
      each_row([&](int i) { a[N][i] -= a[k][i] * known; });
    }
    each_row([&](int i) { in.x(system, i) = s(N, i); });
  }
};

template <int N>
using Lu = LuByLanes<N, false>;
template <int N>
using LuInRegisters = LuByLanes<N, true>;

/// The Thomas algorithm, with a system to each thread.
template <int N>
struct Tridiagonal {
  Tridiagonals<N> in;

  static Result run(int count) {
    const Tridiagonal kernel{Tridiagonals<N>(count)};
    return kernel.in.time([&] { Kokkos::parallel_for(label(), count, kernel); });
  }

  KOKKOS_FUNCTION void operator()(int system) const {
    double after[N], value[N];
    double last_after = 0, last_value = 0;
    for (int i = 0; i < N; ++i) {
      const double lower = in.lower(system, i);
      const double scale = 1 / (in.diagonal(system, i) - lower * last_after);
      after[i] = last_after = in.upper(system, i) * scale;
      value[i] = last_value = (in.x(system, i) - lower * last_value) * scale;
    }
    double known = 0;
    for (int i = N - 1; i >= 0; --i) in.x(system, i) = known = value[i] - after[i] * known;
  }
};

const Group cases("Batched team kernels",
                  {element_case<Laplacian>(""), element_case<LaplacianInRegisters>(".registers"),
                   softmax_case<Softmax>(""), softmax_case<SoftmaxInRegisters>(".registers"),
                   lu_case<Lu>(""), lu_case<LuInRegisters>(".registers"),
                   tridiagonal_case<Tridiagonal>("")});

}  // namespace bench::batched::portable
