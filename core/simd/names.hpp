// All of the SIMD types and functions, and a list of their names for the namespaces that offer
// them.
#pragma once

#include <cohort/core/simd/math.hpp>
#include <cohort/core/simd/where.hpp>

// clang-format off
#define COHORT_SIMD_NAMES(X)                                                                    \
  X(basic_simd) X(basic_simd_mask) X(condition) X(all_of) X(any_of) X(none_of)     \
  X(simd_flags) X(simd_flag_default) X(simd_flag_aligned) X(simd_alignment_vector_aligned)      \
  X(element_aligned_tag) X(vector_aligned_tag) X(simd_unchecked_load) X(simd_partial_load)      \
  X(simd_unchecked_store) X(simd_partial_store) X(unchecked_gather_from) X(partial_gather_from) \
  X(unchecked_scatter_to) X(partial_scatter_to) X(reduce) X(reduce_min) X(reduce_max) X(where)  \
  X(where_expression) X(const_where_expression)
// clang-format on
