// The loops of simd.cpp for doubles, in AVX2's intrinsics.
#include "../simd.hpp"

#if defined(__AVX2__) && !defined(COHORT_ENABLE_GPU)

#include <immintrin.h>

#include <type_traits>

namespace bench {
namespace simd_cases {
namespace intrinsics {

inline __m256i first_lanes(int count) {
  return _mm256_cmpgt_epi64(_mm256_set1_epi64x(count), _mm256_setr_epi64x(0, 1, 2, 3));
}

struct Triad {
  double operator()(const double* x, const double* y, double* z, int count) const {
    const __m256d scale = _mm256_set1_pd(3);
    int i = 0;
    for (; i + 4 <= count; i += 4) {
      _mm256_storeu_pd(z + i, _mm256_loadu_pd(x + i) + scale * _mm256_loadu_pd(y + i));
    }
    const __m256i rest = first_lanes(count - i);
    _mm256_maskstore_pd(z + i, rest,
                        _mm256_maskload_pd(x + i, rest) + scale * _mm256_maskload_pd(y + i, rest));
    return 0;
  }
};

struct Potential {
  static __m256d term(__m256d x, __m256d y, __m256d z) {
    const __m256d one = _mm256_set1_pd(1);
    const __m256d squared = (x - one) * (x - one) + (y - one) * (y - one) + (z - one) * (z - one);
    return _mm256_and_pd(_mm256_cmp_pd(squared, _mm256_set1_pd(cutoff_squared), _CMP_LT_OQ),
                         _mm256_div_pd(one, _mm256_sqrt_pd(squared)));
  }

  double operator()(const double* x, const double* y, const double* z, int count) const {
    __m256d sum = _mm256_setzero_pd();
    int i = 0;
    for (; i + 4 <= count; i += 4) {
      sum += term(_mm256_loadu_pd(x + i), _mm256_loadu_pd(y + i), _mm256_loadu_pd(z + i));
    }
    const __m256i rest = first_lanes(count - i);
    sum += term(_mm256_maskload_pd(x + i, rest), _mm256_maskload_pd(y + i, rest),
                _mm256_maskload_pd(z + i, rest));
    const __m128d pairs = _mm256_castpd256_pd128(sum) + _mm256_extractf128_pd(sum, 1);
    return _mm_cvtsd_f64(pairs + _mm_unpackhi_pd(pairs, pairs));
  }
};

/// The build for floats has no twins.
template <class Row>
std::vector<Case> twin(const char* name) {
  if constexpr (std::is_invocable_v<Row, Real*, Real*, Real*, int>) {
    return {{name, [](const Size& size) { return time_rows(size, Row()); }, row_inputs()}};
  } else {
    return {};
  }
}

const Group triad("SIMD", twin<Triad>("simd_triad.intrinsics"));
const Group potential("SIMD", twin<Potential>("simd_potential.intrinsics"));

}  // namespace intrinsics
}  // namespace simd_cases
}  // namespace bench

#endif
