// The memory and the wait around a vendor library's selection. A vendor layer's select.hpp has:
//
//     const char* select(SelectionBatch&, from, to, keep)
//
// It enqueues one batch of select_elements (backends/services/select.hpp), for which `from` and
// `to` are already offset. It returns null, or the library's text for a failure.
#pragma once

#include <cohort/backends/gpu/runtime/launch.hpp>

namespace cohort::detail {

/// The part of a selection that one call of the library makes: `count` elements from `first` on,
/// after earlier calls have kept `written`.
struct SelectionBatch {
  vendor::Stream stream;
  std::int64_t first;
  int count;
  std::int64_t written;
  void* temporary;
  /// With a null `temporary`, the call only sets this.
  std::size_t bytes;
  std::int64_t* kept;
};

/// Turns `flags[i]` into the call that a library's transform iterator makes.
template <class Flags>
struct FlagAt {
  Flags flags;
  COHORT_FORCEINLINE bool operator()(std::int64_t i) const { return flags[i]; }
};

/// Calls `select` twice for each batch, first to size its memory. Returns the number kept.
std::int64_t run_selection(std::string_view label, GpuInstance* instance, std::int64_t size,
                           FunctionRef<const char*(SelectionBatch&)> select);

}  // namespace cohort::detail
