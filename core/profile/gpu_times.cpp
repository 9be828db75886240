#include <cohort/core/profile/gpu_times.hpp>

#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/base/error.hpp>

#include <algorithm>
#include <deque>
#include <utility>

namespace cohort::detail::profile {
namespace {

/// The operations whose times are not yet in. The session's mutex guards it.
class PendingOperations {
 public:
  static PendingOperations& get() {
    static auto& kept = *new PendingOperations;  // Never destroyed, since it is read at exit.
    return kept;
  }

  bool should_time(double chance) const {
    // A stream holds about a thousand launches, so only many stalled streams reach this.
    constexpr std::size_t most_pending = 16'384;
    return count_ < most_pending && random_fraction() < chance;
  }

  bool should_calibrate() const { return added_ < 4 || added_ % 64 == 0; }

  void add(TimedOperation operation) {
    constexpr std::uint64_t between_sweeps = 64;
    Queue& queue = by_instance_[operation.instance.number];
    queue.push_back(std::move(operation));
    ++count_;
    collect(queue);
    if (++added_ % between_sweeps == 0) collect_all();
  }

  bool collect_all() {
    for (auto& [number, queue] : by_instance_) collect(queue);
    std::erase_if(by_instance_, [](const auto& entry) { return entry.second.empty(); });
    return count_ == 0;
  }

 private:
  using Queue = std::deque<TimedOperation>;

  /// An event that the GPU has passed, and when it did by the host's clock.
  struct Anchor {
    std::shared_ptr<void> event;
    double time = 0;
  };

  void collect(Queue& queue) {
    for (; !queue.empty(); queue.pop_front(), --count_) {
      const TimedOperation& first = queue.front();
      try {
        const auto seconds = gpu_runtime()->seconds_between(first.begin.get(), first.end.get());
        if (!seconds) return;
        const double own = without_event(first, *seconds);
        first.series->add(own, first.chance, host_stalled(first, own));
        if (session().is_tracing()) add_to_trace(first, *seconds, own);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the program's next call fails too
      }
    }
  }

  /// Two events with nothing between them are a few microseconds apart.
  double without_event(const TimedOperation& operation, double seconds) {
    if (operation.before) {
      const auto gap =
          gpu_runtime()->seconds_between(operation.before.get(), operation.begin.get());
      event_seconds_ = std::min(event_seconds_, gap.value_or(event_seconds_));
    }
    // An idle GPU also waits for the host to make the launch, which takes up to this long.
    constexpr double launch_seconds = 4e-6;
    const double launching =
        operation.found_idle ? std::min(operation.host_end - operation.host_begin, launch_seconds)
                             : 0;
    return std::max(seconds - std::max(event_seconds_, launching), seconds / 4);
  }

  /// An idle GPU passes a kernel's first event at once, and then waits for as long as the host
  /// does.
  static bool host_stalled(const TimedOperation& operation, double seconds) {
    constexpr double slowest_launch_seconds = 30e-6;
    return operation.series->grid.device != nullptr &&
           operation.host_end - operation.host_begin >
               std::max(seconds / 2, slowest_launch_seconds);
  }

  /// Events give only differences, as floats. So each is placed from the last one, and then kept
  /// between the host's recording of it and the present, which undoes the drift of the two clocks.
  void add_to_trace(const TimedOperation& operation, double seconds, double own) {
    Anchor& anchor = anchors_[operation.device];
    double begin = operation.host_begin;
    if (anchor.event) {
      const auto gap = gpu_runtime()->seconds_between(anchor.event.get(), operation.begin.get());
      begin = std::min(anchor.time + gap.value_or(0), session().clock.seconds() - seconds);
      begin = std::max(begin, operation.host_begin);
    }
    anchor = {operation.end, begin + seconds};
    session().trace->add_work(operation.instance, *operation.row, anchor.time - own, anchor.time,
                              operation.bytes);
  }

  std::map<std::uint32_t, Queue> by_instance_;
  std::map<int, Anchor> anchors_;
  /// The least gap that has been seen, and at most this.
  double event_seconds_ = 4e-6;
  std::size_t count_ = 0;
  std::uint64_t added_ = 0;
};

}  // namespace

std::optional<TimedOperation> count_operation(OpenCall& call, std::uint64_t key) {
  call.has_enqueued = true;
  const std::scoped_lock lock(session().mutex);
  Series& series = call.row->series_for(key);
  if (!std::exchange(call.is_counted, true)) ++call.row->calls;
  Records& records = session().records;
  if (series.operations++ == 0) ++records.series_count;
  // All series share a check for each 4 ms of the run, and a few more to begin with.
  const double allowance =
      (records.run_seconds / 4e-3 + 16) / static_cast<double>(records.series_count);
  const double chance = session().is_tracing() ? 1 : series.chance(allowance);
  if (!PendingOperations::get().should_time(chance)) return std::nullopt;
  TimedOperation operation;
  operation.row = call.row;
  operation.series = &series;
  operation.chance = chance;
  operation.bytes = call.bytes;
  // Beside a brief kernel, the question would cost more than its answer is worth.
  operation.asks_if_idle = series.operations <= 2 || series.mean() > 20e-6;
  operation.calibrates = PendingOperations::get().should_calibrate();
  return operation;
}

void uncount_operation(OpenCall& call, const TimedOperation& operation) {
  const std::scoped_lock lock(session().mutex);
  if (!std::exchange(call.was_captured, true)) --call.row->calls;
  --operation.series->operations;
}

void add_operation(TimedOperation operation, const TeamSizes& teams, const GridSizes& grid) {
  const std::scoped_lock lock(session().mutex);
  operation.series->teams = teams;
  operation.series->grid = grid;
  PendingOperations::get().add(std::move(operation));
}

bool collect_gpu_times() {
  const std::scoped_lock lock(session().mutex);
  return PendingOperations::get().collect_all();
}

}  // namespace cohort::detail::profile
