// Cohort under Kokkos's name, for programs that were written for Kokkos.
#pragma once

#include <Kokkos_Macros.hpp>
#include <cohort/cohort.hpp>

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

/// A template of its own, since one can be specialised only in the namespace that declares it.
template <class T>
struct reduction_identity : cohort::detail::NumericIdentity<T> {};

}  // namespace Kokkos

template <class T>
  requires(!std::is_arithmetic_v<T>)
struct cohort::reduction_identity<T> : Kokkos::reduction_identity<T> {};

// A second initialize or ScopeGuard would be ambiguous after `using namespace Kokkos`.
namespace cohort::detail {
inline const bool reads_kokkos_settings = accept_prefixes("--kokkos-", "KOKKOS_");
}  // namespace cohort::detail
