// DynRankView, under Kokkos's name.
#pragma once

#include <Kokkos_Core.hpp>
#include <cohort/containers/dyn_rank_view.hpp>

namespace Kokkos {

// Again, since a using-declaration sees only the overloads before it.
using cohort::create_mirror, cohort::create_mirror_view, cohort::create_mirror_view_and_copy;
using cohort::deep_copy, cohort::realloc, cohort::resize, cohort::subview;

namespace Impl {
template <unsigned Rank, class T, class... Properties>
KOKKOS_FUNCTION auto as_view_of_rank_n(const cohort::DynRankView<T, Properties...>& array) {
  return array.template as_view<Rank>();
}
}  // namespace Impl

}  // namespace Kokkos
