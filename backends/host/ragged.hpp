// Ragged loops on a host, where a worker is a thread.
#pragma once

#include <cohort/backends/host/member.hpp>
#include <cohort/core/ragged/ragged_partition.hpp>

namespace cohort::detail {

struct HostWorker : HostLanes {
  COHORT_ANY_CALLEE
  template <class Body, class PartOf, class Emit>
  COHORT_FORCEINLINE void run_rows(const Body& body, int first_row, int rows, const PartOf& part_of,
                                   typename Body::value_type& value, const Emit& emit) const {
    for (int row = first_row; row < first_row + rows; ++row) {
      if constexpr (std::is_same_v<Emit, IntoOneValue>) {
        run_row(AtRow<Body>{body, row}, part_of(row), value);
      } else {
        auto total = identity_of(body);
        run_row(AtRow<Body>{body, row}, part_of(row), total);
        emit(row, total);
      }
    }
  }

 private:
  template <class Body, class Index>
  COHORT_FORCEINLINE static void run_row(const Body& body, RowPart<Index> part,
                                         typename Body::value_type& value) {
    if (part.step == 1) return host_loop(body, part.first, advance(part.first, part.count), value);
    for (; part.count > 0; --part.count, part.first = advance(part.first, part.step)) {
      body.accumulate(value, part.first);
    }
  }
};

struct HostWorkers {
  HostThreads threads;
  int index;
  int count;
  HostWorker worker;

  COHORT_FORCEINLINE bool is_active() const { return true; }

  template <class Value, class Visit>
  COHORT_FORCEINLINE void for_each([[maybe_unused]] Value mine,
                                   [[maybe_unused]] const Visit& visit) const {
    COHORT_IF_ON_HOST((threads.for_each_thread(mine, visit);))
  }
};

template <class Execution>
COHORT_FORCEINLINE HostWorkers workers_of(const HostMember<Execution>& team) {
  return {group<Level::threads>(team), team.team_rank(), team.team_size(), {}};
}

}  // namespace cohort::detail
