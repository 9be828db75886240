// Turns a generator's bits into integers, reals and normal deviates. Every range is half-open.
#pragma once

#include <cohort/core/macros.hpp>
#include <cohort/core/numerics/half_math.hpp>
#include <cohort/core/numerics/number_traits.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace cohort {
namespace detail {

/// `Generator` provides `next32()` and `next64()`. An empty range gives its start.
template <class Generator>
class RandomDraws {
 public:
  static constexpr std::uint32_t MAX_URAND = UINT32_MAX;
  static constexpr std::uint64_t MAX_URAND64 = UINT64_MAX;
  static constexpr std::int32_t MAX_RAND = INT32_MAX;
  static constexpr std::int64_t MAX_RAND64 = INT64_MAX;

  COHORT_FORCEINLINE std::uint32_t urand() { return static_cast<Generator*>(this)->next32(); }
  COHORT_FORCEINLINE std::uint32_t urand(std::uint32_t range) {
    return below<std::uint64_t>(range);
  }
  COHORT_FORCEINLINE std::uint32_t urand(std::uint32_t start, std::uint32_t end) {
    return start + urand(end - start);
  }

  COHORT_FORCEINLINE std::uint64_t urand64() { return static_cast<Generator*>(this)->next64(); }
  COHORT_FORCEINLINE std::uint64_t urand64(std::uint64_t range) {
    return below<__uint128_t>(range);
  }
  COHORT_FORCEINLINE std::uint64_t urand64(std::uint64_t start, std::uint64_t end) {
    return start + urand64(end - start);
  }

  // Unsigned arithmetic wraps, so a range may be wider than the largest signed number.
  COHORT_FORCEINLINE int rand() { return static_cast<int>(urand() >> 1); }
  COHORT_FORCEINLINE int rand(int range) { return rand(0, range); }
  COHORT_FORCEINLINE int rand(int start, int end) {
    return static_cast<int>(
        urand(static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end)));
  }

  COHORT_FORCEINLINE std::int64_t rand64() { return static_cast<std::int64_t>(urand64() >> 1); }
  COHORT_FORCEINLINE std::int64_t rand64(std::int64_t range) { return rand64(0, range); }
  COHORT_FORCEINLINE std::int64_t rand64(std::int64_t start, std::int64_t end) {
    return static_cast<std::int64_t>(
        urand64(static_cast<std::uint64_t>(start), static_cast<std::uint64_t>(end)));
  }

  // Only as many bits as the type holds, so nothing rounds up to 1.
  COHORT_FORCEINLINE float frand() { return static_cast<float>(urand() >> 8) * 0x1p-24F; }
  COHORT_FORCEINLINE float frand(float range) { return frand(0, range); }
  COHORT_FORCEINLINE float frand(float start, float end) { return between(start, end, frand()); }

  COHORT_FORCEINLINE double drand() {
    // The same number either way: a GPU is slow at wide shifts, and a CPU at unsigned conversions.
    COHORT_IF_ON_DEVICE((return static_cast<double>(urand64() & ~std::uint64_t{0x7FF}) * 0x1p-64;))
    COHORT_IF_ON_HOST((return static_cast<double>(urand64() >> 11) * 0x1p-53;))
  }
  COHORT_FORCEINLINE double drand(double range) { return drand(0, range); }
  COHORT_FORCEINLINE double drand(double start, double end) { return between(start, end, drand()); }

  /// Box and Muller's transform, which has no loop for a warp's lanes to diverge in.
  COHORT_INLINE double normal() {
    constexpr double two_pi = 6.283185307179586;
    const double radius = std::sqrt(-2 * std::log(1 - drand()));
    return radius * std::cos(two_pi * drand());
  }
  COHORT_INLINE double normal(double mean, double deviation = 1) {
    return mean + deviation * normal();
  }

 private:
  /// Lemire's method: exactly uniform, and it almost never divides.
  template <class Wide, class Word>
  COHORT_FORCEINLINE Word below(Word range) {
    for (;;) {
      const Wide product = static_cast<Wide>(sizeof(Word) == 4 ? urand() : urand64()) * range;
      const auto fraction = static_cast<Word>(product);
      if (fraction >= range || fraction >= (Word{0} - range) % range) {
        return static_cast<Word>(product >> (8 * sizeof(Word)));
      }
    }
  }

  /// Compilers fuse a product and a sum on some backends only, so this does it on all.
  template <class RealType>
  COHORT_FORCEINLINE static RealType between(RealType start, RealType end, RealType fraction) {
    const RealType value = std::fma(end - start, fraction, start);
    return value == end ? start : value;
  }
};

/// cohort::complex and std::complex, without their headers.
template <class T>
concept HasRealAndImag = requires(const T z) {
  typename T::value_type;
  T(z.real(), z.imag());
};

/// What `rand` does for numbers and complex numbers.
template <class Generator, class T>
struct UniformNumbers {
  static_assert(is_number<T> || HasRealAndImag<T>,
                "cohort: for a type that is not a number, specialise rand<Generator, T>");

  /// An integer draw without a range can reach this, and a real one stays below it.
  COHORT_FUNCTION static T max() {
    if constexpr (HasRealAndImag<T>) {
      return T(1, 1);
    } else {
      return std::is_integral_v<T> ? std::numeric_limits<T>::max() : T(1);
    }
  }

  COHORT_FORCEINLINE static T draw(Generator& generator) {
    if constexpr (std::is_integral_v<T>) {
      constexpr int bits = std::numeric_limits<T>::digits;
      if constexpr (bits > 32) {
        return static_cast<T>(generator.urand64() >> (64 - bits));
      } else {
        return static_cast<T>(generator.urand() >> (32 - bits));
      }
    } else {
      return draw(generator, max());
    }
  }

  COHORT_FORCEINLINE static T draw(Generator& generator, const T& range) {
    return draw(generator, T(), range);
  }

  COHORT_FORCEINLINE static T draw(Generator& generator, const T& start, const T& end) {
    if constexpr (HasRealAndImag<T>) {
      using Part = UniformNumbers<Generator, typename T::value_type>;
      const auto real = Part::draw(generator, start.real(), end.real());
      return T(real, Part::draw(generator, start.imag(), end.imag()));
    } else if constexpr (std::is_same_v<T, float>) {
      return generator.frand(start, end);
    } else if constexpr (is_half<T>) {
      const T nearest = generator.frand(static_cast<float>(start), static_cast<float>(end));
      return nearest == end ? cohort::nextafter(end, start) : nearest;
    } else if constexpr (is_floating<T>) {
      return generator.drand(start, end);
    } else if constexpr (sizeof(T) > 4) {
      return static_cast<T>(generator.urand64(start, end));
    } else {
      return static_cast<T>(generator.urand(start, end));
    }
  }
};

}  // namespace detail

/// `draw(generator)`, `draw(generator, range)`, `draw(generator, start, end)` and `max()` for any
/// number. Specialise it to let fill_random take a type of your own.
template <class Generator, class T>
struct rand : detail::UniformNumbers<Generator, T> {};

}  // namespace cohort
