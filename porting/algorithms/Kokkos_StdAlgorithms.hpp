// The standard algorithms, in the namespace where Kokkos has them.
#pragma once

#include <Kokkos_Core.hpp>
#include <cohort/algorithms/std_algorithms.hpp>

namespace Kokkos::Experimental {

using cohort::adjacent_difference, cohort::adjacent_find, cohort::all_of, cohort::any_of;
using cohort::copy, cohort::copy_backward, cohort::copy_if, cohort::copy_n, cohort::count;
using cohort::count_if, cohort::equal, cohort::exclusive_scan, cohort::fill, cohort::fill_n;
using cohort::find, cohort::find_end, cohort::find_first_of, cohort::find_if;
using cohort::find_if_not, cohort::for_each, cohort::for_each_n, cohort::generate;
using cohort::generate_n, cohort::inclusive_scan, cohort::is_partitioned, cohort::is_sorted;
using cohort::is_sorted_until, cohort::lexicographical_compare, cohort::max_element;
using cohort::iter_swap;
using cohort::min_element, cohort::minmax_element, cohort::mismatch, cohort::move;
using cohort::move_backward, cohort::none_of, cohort::partition_copy, cohort::partition_point;
using cohort::reduce, cohort::remove, cohort::remove_copy, cohort::remove_copy_if;
using cohort::remove_if, cohort::replace, cohort::replace_copy, cohort::replace_copy_if;
using cohort::replace_if, cohort::reverse, cohort::reverse_copy, cohort::rotate;
using cohort::rotate_copy, cohort::search, cohort::search_n, cohort::shift_left;
using cohort::shift_right, cohort::swap_ranges, cohort::transform;
using cohort::transform_exclusive_scan, cohort::transform_inclusive_scan;
using cohort::transform_reduce, cohort::unique, cohort::unique_copy;

namespace Impl {

template <class View>
using RandomAccessIterator = cohort::detail::IteratorOf<View>;

}  // namespace Impl
}  // namespace Kokkos::Experimental
