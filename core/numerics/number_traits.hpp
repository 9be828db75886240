// What counts as a number: the arithmetic types, and the 2-byte ones of core/numerics/half.hpp.
#pragma once

#include <type_traits>

namespace cohort {

template <int ExponentBits>
class BasicHalf;

namespace detail {

template <class T>
inline constexpr bool is_half = std::is_same_v<std::remove_cv_t<T>, BasicHalf<5>> ||
                                std::is_same_v<std::remove_cv_t<T>, BasicHalf<8>>;

/// A number whose arithmetic rounds.
template <class T>
inline constexpr bool is_floating = std::is_floating_point_v<T> || is_half<T>;

template <class T>
inline constexpr bool is_number = std::is_integral_v<T> || is_floating<T>;

}  // namespace detail
}  // namespace cohort
