// What Kokkos_Core.hpp adds to View: the mdspan family, hooks, and the names in Experimental.
#pragma once

#include <Kokkos_ViewOffset.hpp>
#include <cohort/core/mdspan/view_bridge.hpp>
#include <cohort/core/view/hooks.hpp>

// Macros of the mdspan library that Kokkos bundles. A program may have set them, or have a copy of
// that library. Without the first, programs assume C++23's m[i, j].
#ifndef MDSPAN_USE_BRACKET_OPERATOR
#ifdef __cpp_multidimensional_subscript
#define MDSPAN_USE_BRACKET_OPERATOR 1
#else
#define MDSPAN_USE_BRACKET_OPERATOR 0
#endif
#endif
#ifndef MDSPAN_USE_PAREN_OPERATOR
#define MDSPAN_USE_PAREN_OPERATOR 1
#endif
#ifndef MDSPAN_INLINE_FUNCTION
#define MDSPAN_INLINE_FUNCTION COHORT_INLINE
#endif
#ifndef MDSPAN_FORCE_INLINE_FUNCTION
#define MDSPAN_FORCE_INLINE_FUNCTION COHORT_FORCEINLINE
#endif

namespace Kokkos::Experimental {

using cohort::is_hooks_policy, cohort::is_hooks_policy_v, cohort::SubscribableViewHooks;
using cohort::layout_left_padded, cohort::layout_right_padded;

template <std::size_t Rank, class Index = std::size_t>
using dims = cohort::dextents<Index, Rank>;

template <class T, class Space = cohort::DefaultExecutionSpace,
          class Traits = cohort::MemoryTraits<>>
using Accessor = cohort::ViewAccessor<T, Space, Traits>;

}  // namespace Kokkos::Experimental
