// Compares each SIMD operation with the same one on numbers, lane by lane. It runs on the host and
// in kernels, and `simd_native_test` builds it for the processor's own instructions.
#pragma once

#include <cohort/core/simd.hpp>

#include "support.hpp"

#include <sys/mman.h>

namespace cohort::test::simd_checks {

template <class T, int N>
using Fixed = basic_simd<T, simd_abi::fixed_size<N>>;

/// Each function returns the line of the first comparison that fails, or 0.
#define SIMD_LANES(simd, expected)                 \
  {                                                \
    const auto found = simd;                       \
    for (int i = 0; i < V::abi_type::lanes; ++i) { \
      if (found[i] != (expected)) return __LINE__; \
    }                                              \
  }
#define SIMD_THAT(...) \
  if (!(__VA_ARGS__)) return __LINE__;

/// Not 0, and in quarters if T has fractions, so that sums and products are exact.
template <class T>
COHORT_FUNCTION T sample(int seed, int i) {
  const int whole = static_cast<int>(mix(seed, i) % 11) + 1;
  const int value = std::is_signed_v<T> && mix(i, seed + 99) % 2 == 0 ? -whole : whole;
  return static_cast<T>(std::is_integral_v<T> ? value : value / 4.0);
}

template <class V>
COHORT_FUNCTION V samples(int seed) {
  return V([seed](int i) { return sample<typename V::value_type>(seed, i); });
}

template <class V>
COHORT_FUNCTION int arithmetic(int seed) {
  using T = typename V::value_type;
  const V a = samples<V>(seed), b = samples<V>(seed + 1);
  SIMD_LANES(a, sample<T>(seed, i))
  SIMD_LANES(V{}, 0)
  SIMD_LANES(-a + b * a - b, T(-a[i] + b[i] * a[i] - b[i]))
  SIMD_LANES(a / b, a[i] / b[i])
  SIMD_LANES(2 * a + 0.5, 2 * a[i] + 0.5)
  V tripled = a;
  SIMD_LANES(tripled *= 3, T(a[i] * 3))
  SIMD_LANES((a < b && !(a == 2)) || a >= 3, (a[i] < b[i] && a[i] != 2) || a[i] >= 3)
  SIMD_LANES((a <= b) ^ (a != b), (a[i] <= b[i]) != (a[i] != b[i]))
  SIMD_LANES(condition(a > b, a, b), a[i] > b[i] ? a[i] : b[i])
  SIMD_LANES(cohort::min(a, b) + 2 * cohort::max(a, b),
             T(std::min(a[i], b[i]) + 2 * std::max(a[i], b[i])))
  SIMD_LANES(cohort::abs(a), a[i] > 0 ? a[i] : T(-a[i]))
  SIMD_LANES((basic_simd<std::int64_t, typename V::abi_type>(a)), static_cast<std::int64_t>(a[i]))
  SIMD_LANES((basic_simd_mask<float, typename V::abi_type>(a < b)), a[i] < b[i])
  if constexpr (std::is_integral_v<T>) {
    SIMD_LANES(((a & b) | (~a ^ 5)) % b, T(((a[i] & b[i]) | (~a[i] ^ 5)) % b[i]))
    SIMD_LANES(a >> 1, a[i] >> 1)
    SIMD_LANES(cohort::abs(a) << (b & 3), T((a[i] > 0 ? a[i] : -a[i]) << (b[i] & 3)))
  } else {
    SIMD_LANES(cohort::floor(a), std::floor(a[i]))
    SIMD_LANES(cohort::ceil(a), std::ceil(a[i]))
    SIMD_LANES(cohort::trunc(a), std::trunc(a[i]))
    SIMD_LANES(cohort::round(a), a[i] - std::remainder(a[i], T(1)))
    SIMD_LANES(cohort::sqrt(a * a), std::fabs(a[i]))
    SIMD_LANES(cohort::copysign(a, b), std::copysign(a[i], b[i]))
    SIMD_LANES(cohort::exp(a), std::exp(a[i]))
    SIMD_LANES(cohort::atan2(a, b), std::atan2(a[i], b[i]))
    // Only a fused multiply-add keeps the square of epsilon.
    constexpr T epsilon = std::numeric_limits<T>::epsilon();
    SIMD_LANES(cohort::fma(V(1 + epsilon), V(1 - epsilon), V(-1)), -epsilon * epsilon)
  }
  return 0;
}

template <class V>
COHORT_FUNCTION int reductions(int seed) {
  using T = typename V::value_type;
  const V a = samples<V>(seed);
  const auto mask = a < samples<V>(seed + 1);
  T sum = 0, selected_sum = 0, least = a[0], selected_most = reduction_identity<T>::max();
  int count = 0;
  for (int i = 0; i < V::abi_type::lanes; ++i) {
    sum = static_cast<T>(sum + a[i]);
    least = a[i] < least ? a[i] : least;
    if (!mask[i]) continue;
    ++count;
    selected_sum = static_cast<T>(selected_sum + a[i]);
    selected_most = a[i] > selected_most ? a[i] : selected_most;
  }
  SIMD_THAT(cohort::reduce(a) == sum && cohort::reduce(a, mask) == selected_sum)
  SIMD_THAT(reduce_min(a) == least && reduce_max(a, mask) == selected_most)
  SIMD_THAT(cohort::reduce(where(mask, a)) == selected_sum)
  SIMD_THAT(cohort::reduce(a, a != a, std::multiplies<>()) == 1)
  SIMD_THAT(any_of(mask) == (count > 0) && none_of(mask) == (count == 0))
  SIMD_THAT(all_of(mask) == (count == V::size()) && all_of(mask || !mask))
  return 0;
}

template <class V>
COHORT_FUNCTION int memory(int seed) {
  using T = typename V::value_type;
  using Indices = basic_simd<int, typename V::abi_type>;
  constexpr int n = V::abi_type::lanes;
  const V a = samples<V>(seed), b = samples<V>(seed + 1);
  const auto mask = a < b;
  T data[n + 1] = {};
  simd_unchecked_store(a, data + 1);
  SIMD_LANES(data + 1, a[i])
  SIMD_LANES(simd_unchecked_load<V>(data + 1), a[i])
  SIMD_LANES(simd_partial_load(data + 1, mask), mask[i] ? a[i] : 0)
  simd_partial_store(b, data + 1, mask);
  SIMD_LANES(data + 1, mask[i] ? b[i] : a[i])

  const Indices reversed([](int i) { return n - i; });
  const typename Indices::mask_type selected(mask);
  unchecked_scatter_to(a, data, reversed);
  unchecked_scatter_to(b, data, selected, reversed);
  SIMD_LANES(unchecked_gather_from(data, reversed), mask[i] ? b[i] : a[i])
  SIMD_LANES(unchecked_gather_from<V>(data, !selected, reversed), mask[i] ? 0 : a[i])
  const Indices wild([](int i) { return i % 3 == 0 ? n + 1 : i % 3 == 1 ? -1 : i; });
  partial_scatter_to(a, data, wild);
  SIMD_LANES(partial_gather_from(data, wild), i % 3 == 2 ? a[i] : 0)

  V c = a;
  where(mask, c) /= condition(mask, b, V(0));
  SIMD_LANES(c, mask[i] ? a[i] / b[i] : a[i])
  where(!mask, c).gather_from(data, reversed);
  SIMD_LANES(c, mask[i] ? a[i] / b[i] : data[n - i])
  where(mask, c).copy_from(data + 1, element_aligned_tag());
  SIMD_LANES(c, mask[i] ? data[i + 1] : data[n - i])
  return 0;
}

#undef SIMD_THAT
#undef SIMD_LANES

template <class V>
COHORT_FUNCTION int first_wrong_line(int seed) {
  if (const int line = arithmetic<V>(seed)) return line;
  if (const int line = reductions<V>(seed)) return line;
  return memory<V>(seed);
}

/// The lanes after the first lie on a page that cannot be read or written.
template <class V>
void expect_masked_lanes_untouched() {
  using T = typename V::value_type;
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  void* const pages =
      mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(pages, MAP_FAILED);
  T* const last = static_cast<T*>(pages) + page / sizeof(T) - 1;
  ASSERT_EQ(mprotect(last + 1, page, PROT_NONE), 0);

  const typename V::mask_type first([](int i) { return i == 0; });
  const basic_simd<int, typename V::abi_type> at([](int i) { return i; });
  simd_partial_store(V(3), last, first);
  V x = simd_partial_load(last, first);
  where(first, x + x).scatter_to(last, at);
  where(first, x).gather_from(last, at);
  EXPECT_EQ(cohort::reduce(x), T(6));
  munmap(pages, 2 * page);
}

template <class V>
void expect_right_on_the_host() {
  SCOPED_TRACE(testing::Message() << V::size() << " lanes of " << sizeof(V) / V::size()
                                  << " bytes");
  for (int seed = 0; seed < 40; ++seed) ASSERT_EQ(first_wrong_line<V>(seed), 0) << "seed " << seed;
  expect_masked_lanes_untouched<V>();
}

}  // namespace cohort::test::simd_checks
