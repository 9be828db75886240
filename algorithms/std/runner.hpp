// Where a standard algorithm runs: on an execution space or in a team, behind one interface.
#pragma once

#include <cohort/backends/api.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>

namespace cohort::detail::algorithm {

using Index = std::ptrdiff_t;

/// Algorithms serve teams too, so they are compiled for the device. So the members that they call
/// here are marked host-and-device, though only the host ever runs them.
template <class Space>
class OnSpace {
 public:
  using execution_space = Space;
  static constexpr bool is_team = false;
  static constexpr bool on_gpu = runs_on_gpu<Space>;

  OnSpace(const char* name, std::string_view label, const Space& space)
      : name_(name), label_(label), space_(space) {}

  COHORT_FUNCTION const Space& space() const { return space_; }
  COHORT_ANY_CALLEE COHORT_FUNCTION std::string_view label() const {
    return label_.empty() ? name_ : label_;
  }
  COHORT_ANY_CALLEE COHORT_FUNCTION Index concurrency() const { return space_.concurrency(); }

  /// How an error message refers to this call.
  COHORT_ANY_CALLEE COHORT_FUNCTION const char* title() const { return make_title(); }

  /// The user's function may take any time, so even a short range may be worth all host threads.
  COHORT_FUNCTION void expect_costly_elements() const { may_be_costly_ = true; }

  /// How many chunks a host should cut `items` into. A single one runs on the calling thread.
  COHORT_FUNCTION Index chunks(Index items) const {
    const bool worth_threads = items > (may_be_costly_ ? 1 : most_for_one_thread);
    return worth_threads ? smaller(items, concurrency()) : 1;
  }

  COHORT_ANY_CALLEE
  template <class Kernel>
  COHORT_FUNCTION void each(Index count, const Kernel& kernel) const {
    cohort::parallel_for(label(), Policy(space_, 0, count), kernel);
    running_ = true;
  }

  COHORT_ANY_CALLEE
  template <class Kernel, class Value>
  COHORT_FUNCTION void reduce(Index count, const Kernel& kernel, Value& total) const {
    cohort::parallel_reduce(label(), Policy(space_, 0, count), kernel, total);
  }

  COHORT_ANY_CALLEE
  template <class Kernel, class Value>
  COHORT_FUNCTION void scan(Index count, const Kernel& kernel, Value& total,
                            bool needs_total) const {
    // A total cannot be recorded. Otherwise, waiting for it is quicker than a fence.
    if (!needs_total && is_recording())
      return cohort::parallel_scan(label(), Policy(space_, 0, count), kernel);
    cohort::parallel_scan(label(), Policy(space_, 0, count), kernel, total);
  }

  COHORT_ANY_CALLEE
  template <class T>
  COHORT_FUNCTION View<T*, Space> buffer(Index size) const {
    return make_buffer<T>(size);
  }

  /// Programs written for Kokkos count on an algorithm being done when it returns.
  void finish() const {
    if (running_ && !is_recording()) space_.fence();
  }

 private:
  using Policy = RangePolicy<Space, IndexType<Index>>;

  /// Waking the other threads costs about as much as this many simple elements.
  static constexpr Index most_for_one_thread = 4096;

  const char* make_title() const {
    title_ = label_.empty() ? name_ : format_text("%s %s", name_, in_quotes(label_).c_str());
    return title_.c_str();
  }

  template <class T>
  View<T*, Space> make_buffer(Index size) const {
    if constexpr (std::is_trivially_copyable_v<T>) {
      return View<T*, Space>(view_alloc(space_, WithoutInitializing, label()), size);
    } else {
      return View<T*, Space>(view_alloc(space_, label()), size);
    }
  }

  const char* name_;
  std::string_view label_;
  const Space& space_;
  mutable bool may_be_costly_ = false;
  mutable bool running_ = false;
  mutable std::string title_;
};

/// Every step ends in a barrier or a collective, so the next may read what it wrote and write what
/// it read.
template <class Member>
struct OnTeam {
  using execution_space = typename Member::execution_space;
  static constexpr bool is_team = true;
  static constexpr bool on_gpu = runs_on_gpu<execution_space>;

  const char* name;
  const Member& team;

  COHORT_FORCEINLINE const char* title() const { return name; }
  COHORT_FORCEINLINE void expect_costly_elements() const {}
  COHORT_FORCEINLINE Index chunks(Index /*items*/) const { return team.team_size(); }

  template <class Kernel>
  COHORT_FORCEINLINE void each(Index count, const Kernel& kernel) const {
    cohort::parallel_for(TeamVectorRange(team, count), kernel);
    team.team_barrier();
  }

  template <class Kernel, class Value>
  COHORT_FORCEINLINE void reduce(Index count, const Kernel& kernel, Value& total) const {
    cohort::parallel_reduce(TeamVectorRange(team, count), kernel, total);
  }

  template <class Kernel, class Value>
  COHORT_FORCEINLINE void scan(Index count, const Kernel& kernel, Value& total,
                               bool /*needs_total*/) const {
    cohort::parallel_scan(TeamVectorRange(team, count), kernel, total);
    team.team_barrier();
  }
};

/// A GPU calls a kernel for each element. A host calls `run_chunk(begin, end, ...)` once for each
/// thread, which leaves the kernel free to vectorise its loop or to stop early.
template <class Kernel>
struct InChunks : Kernel {
  using is_cohort_kernel = void;
  Index items;
  Index chunks;

  template <class... Values>
  COHORT_FUNCTION void operator()(Index chunk, Values&... values) const {
    const auto start = [&](Index part) {
      return chunks == 1 ? part * items : static_cast<Index>(split_point(items, chunks, part));
    };
    const Index begin = start(chunk);
    const Index end = start(chunk + 1);
    if (begin < end) Kernel::run_chunk(begin, end, values...);
  }
};

template <class On, class Kernel>
COHORT_FUNCTION typename Kernel::value_type run_reduce(const On& on, Index items,
                                                       const Kernel& kernel) {
  typename Kernel::value_type total{};
  if constexpr (On::on_gpu) {
    on.reduce(items, kernel, total);
  } else {
    const Index chunks = on.chunks(items);
    on.reduce(chunks, InChunks<Kernel>{kernel, items, chunks}, total);
  }
  return total;
}

template <class On, class Kernel>
COHORT_FUNCTION typename Kernel::value_type run_scan(const On& on, Index items,
                                                     const Kernel& kernel,
                                                     bool needs_total = true) {
  typename Kernel::value_type total{};
  if constexpr (On::on_gpu) {
    on.scan(items, kernel, total, needs_total);
  } else {
    // A host space scans in one chunk more than it has threads.
    Index chunks = on.chunks(items);
    if (!On::is_team && chunks > 1) ++chunks;
    on.scan(chunks, InChunks<Kernel>{kernel, items, chunks}, total, needs_total);
  }
  return total;
}

}  // namespace cohort::detail::algorithm
