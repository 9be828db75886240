// The inputs of the batched team kernels, which are written to the Kokkos API, with a TeamShape,
// and in CUDA. Each way gets the same inputs, so their checksums must agree.
#pragma once

#include "bench.hpp"

#include <stdexcept>
#include <utility>

// Kokkos has no portable way to unroll a loop, or to call its iterations independent.
#if COHORT_GPU_COMPILER
#define BENCH_UNROLL COHORT_UNROLL
#define BENCH_INDEPENDENT
#elif defined(KOKKOS_COMPILER_NVCC) || defined(__clang__)
#define BENCH_UNROLL _Pragma("unroll")
#define BENCH_INDEPENDENT
#else
#define BENCH_UNROLL _Pragma("GCC unroll 32")
#define BENCH_INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

namespace bench::batched {

template <class DataType>
using Array = Kokkos::View<DataType, Kokkos::LayoutRight>;

/// Values from `low` to `low + 2`.
template <class View>
View noise(const std::string& name, int count, unsigned seed, float low = -1, float scale = 1) {
  const View view(name, count);
  using T = typename View::value_type;
  T* const data = view.data();
  Kokkos::parallel_for(
      "noise", view.size(), KOKKOS_LAMBDA(std::int64_t i) {
        const unsigned bits = scrambled(scrambled(static_cast<unsigned>(i)) + seed);
        data[i] = static_cast<T>(scale * (static_cast<float>(bits >> 8) * 0x1p-23F + low));
      });
  return view;
}

template <class T>
double weighted_sum(const T* data, std::size_t count) {
  double total = 0;
  Kokkos::parallel_reduce(
      "checksum", count,
      KOKKOS_LAMBDA(std::int64_t i, double& sum) {
        const auto value = static_cast<double>(data[i]);
        // Bounded, so that an ill-conditioned system does not drown the rest.
        sum +=
            static_cast<double>(1 + i % 7) * (value < 0 ? -value : 2 * value) / (1 + value * value);
      },
      total);
  return total;
}

template <class Output, class... Inputs>
Result timed(const std::function<void()>& call, const Output& output, const Inputs&... inputs) {
  const double seconds = time_calls(call);
  return {seconds, weighted_sum(output.data(), output.size()), bytes_of(output, inputs...)};
}

/// The Laplacian on spectral elements of N x N x N points.
template <int N>
struct Elements {
  explicit Elements(int count)
      : u(noise<Array<double* [N][N][N]>>("u", count, 1)),
        w("w", count),
        metric(noise<Array<double* [6][N][N][N]>>("metric", count, 2)) {
    for (int i = 0; i < N * N; ++i) d[i / N][i % N] = std::sin(i * i);
  }
  Result time(const std::function<void()>& call) const { return timed(call, w, u, metric); }

  Array<double* [N][N][N]> u, w;
  Array<double* [6][N][N][N]> metric;
  double d[N][N];
};

/// The softmax of rows of N.
template <int N>
struct Rows {
  explicit Rows(int count)
      : x(noise<Array<KE::bhalf_t* [N]>>("x", count, 1, -1, 4)), y("y", count) {}
  Result time(const std::function<void()>& call) const { return timed(call, y, x); }

  Array<KE::bhalf_t* [N]> x, y;
};

/// Dense systems by column and row, with the right-hand side as the last column.
template <int N>
struct Systems {
  explicit Systems(int count)
      : a(noise<Array<double * [N + 1][N]>>("a", count, 1)), x("x", count) {}
  Result time(const std::function<void()>& call) const { return timed(call, x, a); }

  Array<double * [N + 1][N]> a;
  Array<double* [N]> x;
};

/// Diagonally dominant tridiagonal systems of N rows. A solver overwrites `x`, the right-hand side.
template <int N>
struct Tridiagonals {
  using Band = Array<double* [N]>;

  explicit Tridiagonals(int count)
      : lower(noise<Band>("lower", count, 1, -1, 0.1F)),
        diagonal(noise<Band>("diagonal", count, 2, 99, 0.01F)),
        upper(noise<Band>("upper", count, 3, -1, 0.1F)),
        x(noise<Band>("x", count, 4)) {
    Kokkos::deep_copy(Kokkos::subview(lower, Kokkos::ALL, 0), 0.0);
    Kokkos::deep_copy(Kokkos::subview(upper, Kokkos::ALL, N - 1), 0.0);
  }
  Result time(const std::function<void()>& call) const {
    call();
    const double sum = weighted_sum(x.data(), x.size());
    return {time_calls(call), sum, bytes_of(lower, diagonal, upper, x, x)};
  }

  Band lower, diagonal, upper, x;
};

/// A case whose input is a count and one of `Ns`. `Way<N>::run(count)` times it. Its types are
/// fixed, so only the double benchmark has it.
template <template <int> class Way, int... Ns>
Case at_sizes(const std::string& name, const std::vector<Input>& inputs) {
  if constexpr (sizeof(Real) != sizeof(double)) {
    return {name, {}, {}};
  } else {
    const auto run = [](const Size& size) {
      for (const auto& [n, way] : {std::pair{Ns, &Way<Ns>::run}...}) {
        if (size[1] == n) return way(size[0]);
      }
      throw std::logic_error("the case was not compiled for this size");
    };
    return {name, run, inputs};
  }
}

template <template <int> class Way>
Case element_case(const std::string& way) {
  return at_sizes<Way, 6, 8, 10>("spectral_elements" + way,
                                 {memory({large(32768), 8}), memory({large(70001), 6}),
                                  memory({large(15000), 10}), cache({large(1024), 8})});
}

template <template <int> class Way>
Case softmax_case(const std::string& way) {
  return at_sizes<Way, 512, 4096, 12288>(
      "softmax" + way, {memory({large(32768), 4096}), memory({large(200'000), 512}),
                        memory({large(9000), 12288}), cache({large(1024), 4096})});
}

template <template <int> class Way>
Case lu_case(const std::string& way) {
  return at_sizes<Way, 8, 16, 24>("batched_lu" + way,
                                  {memory({large(262'144), 16}), memory({large(1'000'000), 8}),
                                   memory({large(50'000), 24}), cache({large(8192), 16})});
}

template <template <int> class Way>
Case tridiagonal_case(const std::string& way) {
  return at_sizes<Way, 128, 512>("tridiagonal" + way,
                                 {memory({large(200'000), 128}), memory({large(50'000), 512})});
}

}  // namespace bench::batched
