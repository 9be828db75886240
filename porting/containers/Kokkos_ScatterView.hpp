// ScatterView, under Kokkos's name.
#pragma once

#include <Kokkos_Core.hpp>
#include <cohort/containers/scatter_view.hpp>

namespace Kokkos {

// Again, since a using-declaration sees only the overloads before it.
using cohort::realloc, cohort::resize;

namespace Experimental {
using cohort::contribute, cohort::create_scatter_view, cohort::ScatterView;
using cohort::is_scatter_view, cohort::is_scatter_view_v;
using cohort::ScatterAtomic, cohort::ScatterNonAtomic;
using cohort::ScatterDuplicated, cohort::ScatterNonDuplicated;
using cohort::ScatterMax, cohort::ScatterMin, cohort::ScatterProd, cohort::ScatterSum;

/// The type that `access<Override>()` returns.
template <class DataType, class Op, class Space, class Layout, class Duplication,
          class Contribution, class Override>
using ScatterAccess = decltype(ScatterView<DataType, Layout, Space, Op, Duplication, Contribution>()
                                   .template access<Override>());
}  // namespace Experimental

namespace Impl::Experimental {
template <class Execution>
using DefaultDuplication = std::type_identity<cohort::detail::DefaultDuplication<Execution>>;
template <class Execution, class Duplication>
using DefaultContribution =
    std::type_identity<cohort::detail::DefaultContribution<Execution, Duplication>>;
}  // namespace Impl::Experimental

}  // namespace Kokkos
