// half_t and bhalf_t have the bits of the vendor's own types, and convert to and from them.
#include "support.hpp"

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
      });
  EXPECT_TRUE(checks.passed());
}

TEST(VendorHalf, HasTheSameBits) {
  expect_the_vendors_bits<half_t>();
  expect_the_vendors_bits<bhalf_t>();
}

}  // namespace vendor_half_test
}  // namespace cohort::test
