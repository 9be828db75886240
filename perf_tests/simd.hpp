// What the SIMD cases share with their twins in intrinsics: inputs, launches and checksums.
#pragma once

#include "bench.hpp"

namespace bench::simd_cases {

/// Pairs further apart than its root do not interact.
inline constexpr Real cutoff_squared = 0.3;

/// `row(x, y, z, count)` works on three rows of `size[1]` numbers, and its result is kept.
template <class Row>
Result time_rows(const Size& size, const Row& row) {
  const int count = size[1];
  const auto x = random_view<Matrix>("x", size[0], count);
  const auto y = random_view<Matrix>("y", size[0], count);
  const auto z = random_view<Matrix>("z", size[0], count);
  const Vector results("results", size[0]);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        label(), size[0],
        KOKKOS_LAMBDA(int i) { results(i) = row(&x(i, 0), &y(i, 0), &z(i, 0), count); });
  });
  return {seconds, checksum(results) + checksum(z)};
}

/// Rows that no register's width divides, so that each ends with a masked step.
inline std::vector<Input> row_inputs() {
  return {launch({16, 251}), cache({large(512), 1003}), memory({large(1 << 15), 1003})};
}

}  // namespace bench::simd_cases
