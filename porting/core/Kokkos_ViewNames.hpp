// What Kokkos_Core.hpp adds to View: the mdspan family, hooks, and the names in Experimental.
#pragma once

#include <Kokkos_ViewOffset.hpp>
#include <cohort/core/mdspan/view_bridge.hpp>
#include <cohort/core/view/hooks.hpp>

namespace Kokkos::Experimental {

using cohort::is_hooks_policy, cohort::is_hooks_policy_v, cohort::SubscribableViewHooks;
using cohort::layout_left_padded, cohort::layout_right_padded;

template <std::size_t Rank, class Index = std::size_t>
using dims = cohort::dextents<Index, Rank>;

template <class T, class Space = cohort::DefaultExecutionSpace,
          class Traits = cohort::MemoryTraits<>>
using Accessor = cohort::ViewAccessor<T, Space, Traits>;

}  // namespace Kokkos::Experimental
