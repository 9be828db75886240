// Multi-dimensional loops on a host. A thread takes a run of points, divides once to find where
// that starts, and gives each row to host_loop.
#pragma once

#include <cohort/backends/host/member.hpp>
#include <cohort/core/md/md_loop.hpp>

namespace cohort::detail {

/// The body along one row.
template <class Loop, class Body>
struct RowBody : Body {
  using Value = typename Body::value_type;

  /// With an accumulator for each row, the processor overlaps rows that are too short for
  /// host_loop to use several.
  static constexpr bool accumulates_by_row =
      joins_by_location<Body> ||
      (Body::joins_in_any_order && !std::is_integral_v<Value> && sizeof(Value) <= 32);

  typename Loop::Index at[Loop::rank];

  COHORT_FORCEINLINE void accumulate(Value& value, typename Loop::RowIndex i) const {
    Loop::visit(*this, value, i, at);
  }
};

/// Runs the points of `box` that are numbered from `begin` to `end`, in order.
COHORT_ANY_CALLEE
template <class Loop, class Body>
COHORT_FORCEINLINE void host_points(const Body& body, const Box<Loop::rank>& box,
                                    std::uint64_t begin, std::uint64_t end,
                                    typename Body::value_type& value) {
  using Index = typename Loop::Index;
  constexpr int rank = Loop::rank;
  const std::uint64_t length = box.axis[0].extent;
  std::uint64_t left = end - begin;
  std::uint64_t offset[rank] = {};
  if (begin > 0) {
    for (int d = 0; d < rank; ++d) {
      offset[d] = begin % box.axis[d].extent;
      begin /= box.axis[d].extent;
    }
  }

  // Each iteration takes a rectangle: part of one row, or whole rows of one plane.
  while (left > 0) {
    const std::uint64_t width = smaller(length - offset[0], left);
    std::uint64_t rows = width < length ? 1 : box.axis[1].extent - offset[1];
    if (rows * width > left) rows = left / width;

    RowBody<Loop, Body> row{body, {}};
    for (int d = 0; d < rank; ++d) {
      row.at[d] = static_cast<Index>(advance(box.axis[d].lower, offset[d]));
    }
    const auto first = static_cast<typename Loop::RowIndex>(row.at[0]);
    const auto last = advance(first, width);
    for (const Index stop = advance(row.at[1], rows); row.at[1] < stop; ++row.at[1]) {
      accumulate_run<RowBody<Loop, Body>::accumulates_by_row>(
          body, value, [&](typename Body::value_type& part) __attribute__((always_inline)) {
            host_loop(row, first, last, part);
          });
    }

    left -= rows * width;
    offset[0] = 0;
    offset[1] += rows;
    for (int d = 1; d + 1 < rank; ++d) {
      if (offset[d] == box.axis[d].extent) {
        offset[d] = 0;
        ++offset[d + 1];
      }
    }
  }
}

template <class Loop, class Body>
COHORT_FORCEINLINE void share_box(HostLanes /*lanes*/, Loop /*loop*/, const Box<Loop::rank>& box,
                                  const Body& body, typename Body::value_type& value) {
  host_points<Loop>(body, box, 0, box.points(), value);
}

template <class Loop, class Body>
COHORT_FORCEINLINE void share_box(const HostThreads& threads, Loop /*loop*/,
                                  const Box<Loop::rank>& box, const Body& body,
                                  typename Body::value_type& value) {
  std::uint64_t begin = 0;
  std::uint64_t end = box.points();
  threads.narrow(begin, end);
  host_points<Loop>(body, box, begin, end, value);
}

}  // namespace cohort::detail
