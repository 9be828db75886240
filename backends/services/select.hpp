// The selection service: stream compaction by a GPU vendor's library, which reads its input once.
#pragma once

#include <cohort/backends/services/services.hpp>

#ifdef COHORT_VENDOR_SELECT_HEADER
// The vendors use this name, which some programs define for KOKKOS_FUNCTION.
#pragma push_macro("Function")
#undef Function
#include COHORT_VENDOR_SELECT_HEADER
#pragma pop_macro("Function")
#endif

namespace cohort::detail {

#ifdef COHORT_VENDOR_SELECT_HEADER
/// Whether select_elements exists for this space and element type.
template <class Space, class T>
inline constexpr bool can_select = runs_on_gpu<Space> && std::is_trivial_v<T> && sizeof(T) <= 32;

/// Copies, in order, each `from[i]` for which `keep(from[i])` holds, or `keep[i]` if `keep` cannot
/// be called. Waits, and returns the number copied.
template <class Space, class T, class Keep>
std::int64_t select_elements(const Space& space, std::string_view label, std::int64_t size,
                             const T* from, T* to, const Keep& keep) {
  return run_selection(label, instance_of(space), size, [&](SelectionBatch& batch) {
    return vendor::select(batch, from + batch.first, to + batch.written, keep);
  });
}
#else
template <class Space, class T>
inline constexpr bool can_select = false;
#endif

}  // namespace cohort::detail
