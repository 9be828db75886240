// Multi-dimensional policies, and Views whose layout matches their order.
#pragma once

#include "bench.hpp"

namespace bench {

inline constexpr auto left = Kokkos::Iterate::Left;
inline constexpr auto right = Kokkos::Iterate::Right;

template <class DataType, Kokkos::Iterate Order>
using Field =
    Kokkos::View<DataType,
                 std::conditional_t<Order == left, Kokkos::LayoutLeft, Kokkos::LayoutRight>>;

template <unsigned N, Kokkos::Iterate Order>
using Box = Kokkos::MDRangePolicy<Kokkos::Rank<N, Order, Order>, Kokkos::IndexType<int>>;

// The inputs of the group "MD layouts".
inline const std::vector<Input> planes{cache({large(1024), 1024}), memory({large(8192), 8192}),
                                       untuned({large(6007), 4513})};
inline const std::vector<Input> cubes{cache({large(128), 80, 80}), memory({large(384), 384, 384}),
                                      untuned({large(459), 217, 331})};
inline const std::vector<Input> fields{cache({5, large(64), 48, 48}),
                                       untuned({7, large(171), 150, 187})};

}  // namespace bench
