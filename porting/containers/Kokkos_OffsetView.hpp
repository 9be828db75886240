// OffsetView, under Kokkos's name.
#pragma once

#include <Kokkos_Core.hpp>
#include <cohort/containers/offset_view.hpp>

#define KOKKOS_INVALID_OFFSET INT64_MAX
#define KOKKOS_INVALID_INDEX_RANGE {KOKKOS_INVALID_OFFSET, KOKKOS_INVALID_OFFSET}

namespace Kokkos {

// Again, since a using-declaration sees only the overloads before it.
using cohort::create_mirror, cohort::create_mirror_view, cohort::create_mirror_view_and_copy;
using cohort::subview;

namespace Experimental {
using cohort::is_offset_view, cohort::is_offset_view_v, cohort::OffsetView;
using cohort::rank;
using index_list_type = std::initializer_list<std::int64_t>;
template <class Index>
using IndexRange = cohort::Array<Index, 2>;
}  // namespace Experimental

}  // namespace Kokkos
