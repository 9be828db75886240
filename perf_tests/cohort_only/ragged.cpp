// The sparse products of sparse.cpp with the policy made anew each time, to show what that costs.
#include "../sparse.hpp"

namespace bench {
namespace ragged_cases {

Result product_with_partition(const Csr& a) {
  return time_product(a, [&](const Vector& x, const Vector& y) {
    ragged_product(cohort::RaggedPolicy(a.offsets), a, x, y);
  });
}

const PatternCases cases(".with_partition", product_with_partition);

}  // namespace ragged_cases
}  // namespace bench
