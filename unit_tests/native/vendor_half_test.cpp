// half_t and bhalf_t have the bits of the vendor's own types, and convert to and from them.
#include <cohort/core/math.hpp>

#include "support.hpp"

// A program may use halves before it includes the vendor's header, as one of its own headers would.
namespace cohort::test::vendor_half_test {
COHORT_INLINE half_t twice_the_square(half_t x) { return fma(x, x, pow(x, 2)); }
}  // namespace cohort::test::vendor_half_test

#include COHORT_TEST_HALF_HEADER
#include COHORT_TEST_BHALF_HEADER

namespace cohort::test {
namespace vendor_half_test {

// Both of the compiler's passes must agree on this, or a kernel that captures one is not found.
static_assert(std::is_same_v<half_t::impl_type, __half>);

template <class H>
void expect_the_vendors_bits() {
  using Vendor = typename H::impl_type;
  constexpr int n = 1000;
  const View<H*> ours("ours", n);
  parallel_for(n, COHORT_LAMBDA(int i) { ours(i) = 0.37F * static_cast<float>(i - 500); });
  const auto* const theirs = reinterpret_cast<const Vendor*>(ours.data());
  const Checks checks;
  parallel_for(
      n, COHORT_LAMBDA(int i) {
        const auto value = static_cast<float>(ours(i));
        checks.that(static_cast<float>(theirs[i]) == value);
        checks.that(static_cast<float>(static_cast<Vendor>(ours(i))) == value);
        const H rounded = Vendor(0.37F * static_cast<float>(i - 500));
        checks.equal(rounded.bits(), ours(i).bits());
        checks.that(twice_the_square(3) == 18);
      });
  EXPECT_TRUE(checks.passed());
}

TEST(VendorHalf, HasTheSameBits) {
  expect_the_vendors_bits<half_t>();
  expect_the_vendors_bits<bhalf_t>();
}

}  // namespace vendor_half_test
}  // namespace cohort::test
