// The sorting services. Each takes its place in the order of `space`, and a GPU does not wait.
//
//     sort_items(space, SortItems, count, less)       stable if there are values
//     sort_into_bins(space, BinnedKeys, count, BinTables)      stable
//
// Their arguments are in core/sort/.
#pragma once

#include <cohort/backends/host/services/binning.hpp>
#include <cohort/backends/services/services.hpp>

#ifdef COHORT_ENABLE_GPU
#include <cohort/backends/gpu/services/binning.hpp>
#endif

namespace cohort::detail {

/// Calls `use(memory)` with `count` elements that its launches on `space` may assign to.
template <class T, class Space, class Use>
void with_array(const Space& space, std::size_t count, const char* label, const Use& use) {
  if constexpr (!runs_on_gpu<Space>) {
    if (is_recording()) return use(kept_in_recording(new ArenaArray<T>(count, label)).data());
    use(ArenaArray<T>(count, label).data());
  } else if constexpr (std::is_trivially_destructible_v<T>) {
    Backend<Space>::with_memory(space, multiply_sizes(count, sizeof(T)), label, use);
  } else {
    // Assigning to an element that owns resources reads what it held before.
    use(View<T*, Space>(view_alloc(space, label), count).data());
  }
}

}  // namespace cohort::detail
