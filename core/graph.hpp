// record: makes a graph of a sequence of launches, which then replays at a fraction of their cost.
#pragma once

#include <cohort/core/backend/contract.hpp>
#include <cohort/core/graph/graph_backend.hpp>
#include <cohort/core/views.hpp>

#include <type_traits>

namespace cohort {

/// Recorded work, and the Views and buffers that it needs. Copies share one graph, and the last
/// waits for its replays when it is destroyed. The replays of a graph never overlap each other.
template <class Space = DefaultExecutionSpace>
class RecordedGraph {
 public:
  using execution_space = Space;

  /// Has no graph until one is assigned to it, and throws if it is replayed before.
  RecordedGraph() = default;

  /// The instance that it was recorded on.
  const Space& space() const { return handle_.space; }

  /// Runs the work, in the order of that instance or of another. As with a launch, a GPU does not
  /// wait and a host does. Inside `record`, the replay is recorded.
  void replay() const { replay(space()); }
  void replay(const Space& instance) const { handle_.replay(instance); }

  /// Replays once, and then for as long as `again()` is not 0 after a replay. It does not wait on a
  /// GPU that can test this itself. Throws inside `record`, and for a View with no memory.
  template <AnyView Flag>
  void replay_while(const Flag& again) const {
    replay_while(space(), again);
  }

  template <AnyView Flag>
  void replay_while(const Space& instance, const Flag& again) const {
    constexpr bool is_flag = Flag::traits::rank == 0 &&
                             std::is_same_v<typename Flag::const_value_type, const int> &&
                             detail::can_access<Space, typename Flag::memory_space>();
    static_assert(is_flag,
                  "cohort: replay_while takes a View<int> of rank 0, in memory that the graph's "
                  "execution space can read");
    if constexpr (is_flag) {
      using Backend = detail::Backend<Space>;
      detail::KernelEvent event;
      handle_.begin_replay(event, instance);
      detail::check_loop(again.data());
      handle_.graph->keep(detail::ViewAccess::state(detail::base_of(again)).record());
      handle_.graph->replay_while(Backend::queue_of(instance), again.data(),
                                  Backend::loop_kernel());
    }
  }

 private:
  template <AnyExecutionSpace Execution, class Work>
  friend RecordedGraph<Execution> record(const Execution& instance, Work&& work);

  detail::GraphHandle<Space> handle_;
};

/// Calls `work()` once. What that launches, copies or sorts on `instance` does not run, but makes
/// the graph. Scalars are recorded by value, and the graph keeps the Views alive.
///
/// Work that needs the host throws Error, as does work on an instance that has not waited for an
/// event of this one. If an exception leaves `work`, nothing has run and the instance is as before.
template <AnyExecutionSpace Space, class Work>
[[nodiscard]] RecordedGraph<Space> record(const Space& instance, Work&& work) {
  static_assert(detail::HasBackend<Space>, "cohort: include <cohort/cohort.hpp> to record");
  static_assert(
      std::is_invocable_v<Work&>,
      "cohort: record takes a callable with no parameters, such as [&] { step(instance); }");
  RecordedGraph<Space> made;
  made.handle_ = detail::GraphHandle<Space>(instance);
  if constexpr (std::is_invocable_v<Work&>) {
    made.handle_.graph->record(detail::Backend<Space>::queue_of(instance), &made.handle_.space,
                               [&] { work(); });
  }
  return made;
}

}  // namespace cohort
