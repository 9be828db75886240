// Cohort under Kokkos's name, for programs that were written for Kokkos.
#pragma once

// Some programs define these first.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <Kokkos_BitManipulation.hpp>
#include <Kokkos_Concepts.hpp>
#include <Kokkos_DetectionIdiom.hpp>
#include <Kokkos_Half.hpp>
#include <Kokkos_Macros.hpp>
#include <Kokkos_Profiling.hpp>
#include <Kokkos_TypeInfo.hpp>
#include <Kokkos_ViewNames.hpp>
#include <Kokkos_hwloc.hpp>
#include <cohort/algorithms/std/iterator.hpp>
#include <cohort/backends/api.hpp>
#include <cohort/containers/crs.hpp>
#include <cohort/containers/memory_pool.hpp>
#include <cohort/containers/partition_space.hpp>
#include <cohort/containers/unique_token.hpp>
#include <cohort/containers/work_graph_policy.hpp>
#include <cohort/core/abort.hpp>
#include <cohort/core/array.hpp>
#include <cohort/core/complex.hpp>
#include <cohort/core/location_reducers.hpp>
#include <cohort/core/malloc.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/numbers.hpp>
#include <cohort/core/special_functions.hpp>
#include <cohort/core/timer.hpp>
#include <impl/Kokkos_Error.hpp>

// Programs use these without including them.
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// Kokkos brings these too. A program that includes what it uses compiles faster without them.
#ifndef COHORT_FEWER_STANDARD_HEADERS
#include <chrono>
#include <complex>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <sstream>
#include <tuple>
#endif

#ifdef COHORT_ENABLE_OPENMP
#include <omp.h>
#endif

// Not an alias, since programs reopen it.
namespace Kokkos {

using namespace cohort;

// An overload that a program adds here would hide a function that came through the directive
// alone. Only the functions that programs overload need a line.
using cohort::atomic_add, cohort::atomic_fetch_add, cohort::atomic_sub, cohort::atomic_fetch_sub;
using cohort::atomic_compare_exchange, cohort::atomic_exchange;
using cohort::atomic_load, cohort::atomic_store;
using cohort::atomic_min, cohort::atomic_fetch_min, cohort::atomic_max, cohort::atomic_fetch_max;
using cohort::create_mirror, cohort::create_mirror_view, cohort::create_mirror_view_and_copy;
using cohort::deep_copy, cohort::realloc, cohort::resize, cohort::subview;
using cohort::parallel_for, cohort::parallel_reduce, cohort::parallel_scan;

#define COHORT_OVERLOADABLE(name) using cohort::name;
COHORT_C_MATH_FUNCTIONS(COHORT_OVERLOADABLE)
#undef COHORT_OVERLOADABLE
using cohort::abs, cohort::hypot, cohort::rsqrt, cohort::conj, cohort::real, cohort::imag;
using cohort::clamp, cohort::max, cohort::min, cohort::minmax, cohort::kokkos_swap;
using cohort::fpclassify, cohort::isnormal, cohort::isunordered, cohort::rcp, cohort::norm;
using cohort::isfinite, cohort::isinf, cohort::isnan, cohort::signbit;
using cohort::isgreater, cohort::isgreaterequal, cohort::isless, cohort::islessequal;
using cohort::islessgreater;

#if KOKKOS_VERSION >= 50200
using namespace cohort::numeric_traits;
#endif

template <class T>
COHORT_FORCEINLINE void atomic_increment(T* address) {
  cohort::atomic_inc(address);
}
template <class T>
COHORT_FORCEINLINE void atomic_decrement(T* address) {
  cohort::atomic_dec(address);
}
template <class T>
COHORT_FORCEINLINE void atomic_assign(T* address, cohort::detail::AtomicValue<T> value) {
  cohort::atomic_store(address, value);
}
template <class T>
COHORT_FORCEINLINE bool atomic_compare_exchange_strong(T* address,
                                                       cohort::detail::AtomicValue<T> expected,
                                                       cohort::detail::AtomicValue<T> desired) {
  return cohort::atomic_compare_exchange(address, expected, desired) == expected;
}

template <class T>
COHORT_FORCEINLINE T volatile_load(const volatile T* address) {
  return cohort::atomic_load(const_cast<T*>(address));
}

/// Stands for "none" in programs' own templates.
struct InvalidType {};

namespace Experimental {

using namespace cohort::numeric_traits;

using cohort::AcquireTeamUniqueToken, cohort::AcquireUniqueToken;
using cohort::cyl_bessel_h10, cohort::cyl_bessel_h11, cohort::cyl_bessel_h20;
using cohort::cyl_bessel_h21, cohort::erf, cohort::erfcx, cohort::expint1;
using cohort::cyl_bessel_i0, cohort::cyl_bessel_i1, cohort::cyl_bessel_j0, cohort::cyl_bessel_j1;
using cohort::cyl_bessel_k0, cohort::cyl_bessel_k1, cohort::cyl_bessel_y0, cohort::cyl_bessel_y1;
using cohort::DesiredOccupancy, cohort::MaximizeOccupancy, cohort::prefer, cohort::StaticBatchSize;
using cohort::local_deep_copy;
using cohort::partition_space, cohort::UniqueToken, cohort::UniqueTokenScope;
using cohort::iterators::begin, cohort::iterators::cbegin, cohort::iterators::distance;
using cohort::iterators::cend, cohort::iterators::end;
COHORT_KOKKOS_OLD_SPACE_NAMES

/// Hints on how to pass a functor to a GPU, which Cohort decides from the functor's size.
struct WorkItemProperty {
  template <unsigned long Flags>
  struct Hint {
    template <unsigned long Others>
    constexpr Hint<Flags | Others> operator|(Hint<Others> /*others*/) const {
      return {};
    }
  };
  using None_t = Hint<0>;
  using HintLightWeight_t = Hint<1>;
  using HintHeavyWeight_t = Hint<2>;
  using HintRegular_t = Hint<4>;
  using HintIrregular_t = Hint<8>;
  static constexpr None_t None{};
  static constexpr HintLightWeight_t HintLightWeight{};
  static constexpr HintHeavyWeight_t HintHeavyWeight{};
  static constexpr HintRegular_t HintRegular{};
  static constexpr HintIrregular_t HintIrregular{};
};

template <class Policy, unsigned long Flags>
Policy require(const Policy& policy, WorkItemProperty::Hint<Flags> /*hint*/) {
  return policy;
}

}  // namespace Experimental

/// A template of its own, since one can be specialised only in the namespace that declares it.
template <class T>
struct reduction_identity : cohort::detail::NumericIdentity<T> {};

}  // namespace Kokkos

template <class T>
  requires(!cohort::detail::is_number<T>)
struct cohort::reduction_identity<T> : Kokkos::reduction_identity<T> {};

// As a policy's argument, a hint would be taken for the work tag.
namespace cohort::detail {
template <unsigned long Flags>
inline constexpr Trait trait_of<Kokkos::Experimental::WorkItemProperty::Hint<Flags>> =
    Trait::nothing;
}  // namespace cohort::detail

// A second initialize or ScopeGuard would be ambiguous after `using namespace Kokkos`.
namespace cohort::detail {
inline const bool reads_kokkos_settings = accept_prefixes("--kokkos-", "KOKKOS_");
}  // namespace cohort::detail

#pragma pop_macro("max")
#pragma pop_macro("min")
