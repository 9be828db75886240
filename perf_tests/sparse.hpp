// Compressed sparse row (CSR) matrices, for the cases that multiply one by a vector.
#pragma once

#include "bench.hpp"

#include <cstdint>

namespace bench {

/// Square.
struct Csr {
  Kokkos::View<int*> offsets;
  Kokkos::View<int*> columns;
  Vector values;

  int rows() const { return offsets.extent_int(0) - 1; }
};

/// Rows of 16 random columns; of 27 neighbouring ones; of lengths that fall as 1 / rank, with a
/// mean of 16; and of 16 but for one row with a tenth as many entries as all the rest.
enum class Pattern : std::uint8_t { uniform, banded, power_law, giant_row };

Csr patterned_matrix(Pattern pattern, int about_entries);

/// Times `product(x, y)`.
template <class Product>
Result time_product(const Csr& a, const Product& product) {
  const auto x = random_view<Vector>("x", a.rows());
  const Vector y("y", a.rows());
  const double seconds = time_calls([&] { product(x, y); });
  return {seconds, checksum(y)};
}

/// Registers `run` on each pattern, from 10^4 to 10^8 entries; on a host, to 10^7.
struct PatternCases {
  PatternCases(const std::string& suffix, Result (*run)(const Csr&)) {
    std::vector<Size> sizes{{10'000}, {100'000}, {1'000'000}, {10'000'000}};
    if (large(8) == 8) sizes.push_back({100'000'000});
    const auto add = [&](const std::string& name, Pattern pattern) {
      const auto on_matrix = [=](const Size& size) {
        return run(patterned_matrix(pattern, size[0]));
      };
      const Case registered("spmv_" + name + suffix, on_matrix, sizes, {{large(31'000'000)}});
    };
    add("uniform", Pattern::uniform);
    add("banded", Pattern::banded);
    add("power_law", Pattern::power_law);
    add("giant_row", Pattern::giant_row);
  }
};

#ifdef COHORT_VERSION_STRING
void ragged_product(const cohort::RaggedPolicy<>& rows, const Csr& a, const Vector& x,
                    const Vector& y);
#endif

}  // namespace bench
