// The order in which a launch takes the points of an MD range.
#pragma once

namespace cohort::detail {

/// A patch of a Box whose points are taken together: `width` of them `across` one axis, and the
/// rest `along` another. It is a GPU's warp, or a host thread's strip.
struct Walk {
  int along = 0;
  /// The same as `along` if the width is 1.
  int across = 0;
  int width = 1;

  bool operator==(const Walk&) const = default;
};

}  // namespace cohort::detail
