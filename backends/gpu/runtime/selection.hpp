// The memory and the wait around a vendor library's selection. A vendor layer's select.hpp has:
//
//     select_if(selection, from, to, predicate)     keeps from[i] where predicate(from[i])
//     select_flagged(selection, from, to, flag)     keeps from[i] where flag(i)
//
// Both keep the order, wait for the stream, and give the number kept.
#pragma once

#include <cohort/backends/gpu/runtime/launch.hpp>
#include <cohort/core/base/function_ref.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cohort::detail {

struct Selection {
  std::string_view label;
  vendor::Stream stream;
  std::int64_t size;
};

/// The part of a selection that one call of the library makes: `count` elements from `first` on,
/// after earlier calls have kept `written`.
struct SelectionPiece {
  std::int64_t first;
  int count;
  std::int64_t written;
  void* temporary;
  /// With a null `temporary`, the call only sets this.
  std::size_t bytes;
  std::int64_t* kept;
};

/// Gives null, or the library's text for a failure.
using SelectCall = FunctionRef<const char*(SelectionPiece& piece)>;

std::int64_t run_selection(const Selection& selection, SelectCall call);

}  // namespace cohort::detail
