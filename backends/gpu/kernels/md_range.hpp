// Multi-dimensional loops on a GPU, over a grid and inside a team. A policy's tiles play no part.
#pragma once

#include <cohort/backends/gpu/collectives/member.hpp>
#include <cohort/backends/gpu/kernels/pencils.hpp>
#include <cohort/backends/gpu/kernels/range_loops.hpp>

namespace cohort::detail {

/// A grid-stride loop over the pencils of an MD range.
template <class Loop>
struct PencilLoop : FlatGrid {
  template <class Body>
  using Arguments = typename Loop::Arguments;

  Pencils pencils;

  template <class Body>
  COHORT_FORCEINLINE void run(const Body& body, typename Body::value_type& value,
                              const LaunchMemory& /*memory*/, Workspace /*workspace*/) const {
    using Index = typename Loop::Index;
    // A reduce keeps several loads in flight. In a for, each would wait for the store before it.
    [[maybe_unused]] constexpr int unroll =
        Body::reduces && !Body::is_array && fits_registers<typename Body::value_type> ? 4 : 1;
    COHORT_DEVICE_UNROLL(1)
    for (std::uint64_t pencil = thread(); pencil < pencils.count; pencil += grid_threads) {
      Index at[Loop::rank] = {};
      const int steps = pencils.start(pencil, at);
      const Index first = at[Loop::rank - 1];
      const auto stride = static_cast<Index>(pencils.stride);
      accumulate_run<joins_by_location<Body>>(body, value, [&](typename Body::value_type& part) {
        COHORT_DEVICE_UNROLL(unroll)
        for (int step = 0; step < steps; ++step) {
          // Not with advance: arithmetic that cannot wrap makes the addresses cheaper.
          at[Loop::rank - 1] = static_cast<Index>(first + static_cast<Index>(step) * stride);
          Loop::visit(body, part, static_cast<typename Loop::RowIndex>(at[0]), at);
        }
      });
    }
  }
};

/// A strided loop over the points. To avoid a division for each, a member writes its rank and the
/// group's size as mixed-radix numbers in the box's extents, and then adds them with carries.
template <class Collectives, class Loop, class Body>
COHORT_FORCEINLINE void share_box(const GpuGroup<Collectives>& group, Loop /*loop*/,
                                  const Box<Loop::rank>& box, const Body& body,
                                  typename Body::value_type& value) {
  using Index = typename Loop::Index;
  using Digit = Length<Index>;
  constexpr int slowest = Loop::rank - 1;
  const std::uint64_t points = box.points();
  if (points == 0) return;

  Index at[Loop::rank];
  Digit step[Loop::rank];
  unsigned rank = group.share.rank;
  unsigned members = group.share.members.value;
  for (int d = 0; d < slowest; ++d) {
    const auto base =
        static_cast<unsigned>(smaller(static_cast<Digit>(box.axis[d].extent), UINT32_MAX));
    at[d] = static_cast<Index>(rank % base);
    step[d] = members % base;
    rank /= base;
    members /= base;
  }
  at[slowest] = static_cast<Index>(rank);
  step[slowest] = members;

  group.share.for_each(std::uint64_t{0}, points, [&](std::uint64_t /*point*/) {
    Loop::visit(body, value, static_cast<typename Loop::RowIndex>(at[0]), at);
    Digit carry = 0;
    for (int d = 0; d < slowest; ++d) {
      const auto extent = static_cast<Digit>(box.axis[d].extent);
      const Digit sum = static_cast<Digit>(at[d]) + step[d] + carry;
      carry = sum >= extent ? 1 : 0;
      at[d] = static_cast<Index>(sum >= extent ? sum - extent : sum);
    }
    at[slowest] = advance(at[slowest], step[slowest] + carry);
  });
}

}  // namespace cohort::detail
