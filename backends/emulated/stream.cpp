#include <cohort/backends/emulated/stream.hpp>

#include <cohort/backends/emulated/memory.hpp>
#include <cohort/core/base/error.hpp>

#include <chrono>
#include <deque>
#include <exception>
#include <list>
#include <memory>
#include <mutex>
#include <random>
#include <utility>

namespace cohort::detail::emulated {
namespace {

/// A real launch queue fills at about this length too, and then makes the host wait.
constexpr std::size_t longest_queue = 1024;

struct WorkQueue;

/// A place in a stream.
struct EventState {
  /// Null once the stream has passed it.
  WorkQueue* queue = nullptr;
  std::chrono::steady_clock::time_point time;
  /// The list that its stream was being captured into, if any.
  std::vector<Work>* capture = nullptr;
};

using EventPointer = std::shared_ptr<EventState>;

struct QueuedWork {
  Work work;
  EventPointer awaited = nullptr;
  /// Rises from one to the next, over all streams.
  std::uint64_t serial = 0;
};

struct WorkQueue {
  int device = 0;
  std::deque<QueuedWork> waiting;
  std::vector<Work>* capture = nullptr;
  bool is_destroyed = false;

  /// The stream that holds up this one's next work, or null.
  WorkQueue* held_up_by() const {
    return waiting.front().awaited ? waiting.front().awaited->queue : nullptr;
  }
};

constinit thread_local bool runs_queued_work = false;

/// Each member needs the mutex, which is held while work runs.
class Scheduler {
 public:
  /// Recursive, since work that is destroyed may free Views, which waits.
  std::recursive_mutex mutex;
  std::list<WorkQueue> queues;
  /// The first that no wait has thrown yet.
  std::exception_ptr fault;

  void configure(StreamOrder order) {
    kind_ = order.kind;
    random_.seed(order.seed);
  }

  void add(WorkQueue& queue, QueuedWork next) {
    if (runs_queued_work) fail("cohort: a GPU kernel cannot launch another.");
    next.serial = ++last_serial_;
    queue.waiting.push_back(std::move(next));
    if (kind_ == StreamOrder::Kind::immediate) return wait(queue, [] { return false; });
    while (queue.waiting.size() > longest_queue) advance(queue);
    // Less than one on average, so that queues build up.
    while (kind_ == StreamOrder::Kind::seeded && !queue.waiting.empty() && random_() % 3 == 0) {
      advance(queue);
    }
  }

  /// Runs work until `queue` is empty or `is_enough`.
  void wait(WorkQueue& queue, FunctionRef<bool()> is_enough) {
    if (runs_queued_work) return;
    while (!queue.waiting.empty() && !is_enough()) advance(queue);
    throw_fault();
  }

  void wait_for_device(int device) {
    if (runs_queued_work) return;
    // The newest goes first, since it is the one that a missing event would have held back.
    for (;;) {
      WorkQueue* newest = nullptr;
      for (WorkQueue& queue : queues) {
        if (queue.device != device || queue.waiting.empty()) continue;
        if (newest == nullptr || queue.waiting.front().serial > newest->waiting.front().serial) {
          newest = &queue;
        }
      }
      if (newest == nullptr) return throw_fault();
      advance(*newest);
    }
  }

  /// For a query that finds `queue` busy. It runs one step, so that a loop of queries ends.
  void poll(WorkQueue& queue) {
    bool has_run = false;
    wait(queue, [&] { return std::exchange(has_run, true); });
  }

 private:
  /// Runs one step: the next that `wanted` needs, or with a seed that of any stream.
  void advance(WorkQueue& wanted) {
    WorkQueue* queue = kind_ == StreamOrder::Kind::seeded ? any_busy_queue() : &wanted;
    while (WorkQueue* const earlier = queue->held_up_by()) queue = earlier;
    const QueuedWork next = std::move(queue->waiting.front());
    queue->waiting.pop_front();
    runs_queued_work = true;
    std::exception_ptr thrown;
    try {
      next.work();
    } catch (...) {
      thrown = std::current_exception();
    }
    runs_queued_work = false;
    if (const auto misuse = take_use_of_other_device()) {
      thrown = std::make_exception_ptr(Error(*misuse));
    }
    if (!fault) fault = thrown;
  }

  WorkQueue* any_busy_queue() {
    std::vector<WorkQueue*> busy;
    for (WorkQueue& queue : queues) {
      if (!queue.waiting.empty()) busy.push_back(&queue);
    }
    return busy[random_() % busy.size()];
  }

  void throw_fault() {
    if (!fault) return;
    count_fault();
    std::rethrow_exception(std::exchange(fault, nullptr));
  }

  StreamOrder::Kind kind_ = StreamOrder::Kind::late;
  std::mt19937 random_;
  std::uint64_t last_serial_ = 0;
};

// Never destroyed, since static Views and instances may outlive every other static.
Scheduler& scheduler() {
  static auto* const state = new Scheduler;
  return *state;
}

std::unique_lock<std::recursive_mutex> lock_streams() {
  return std::unique_lock(scheduler().mutex);
}

WorkQueue& queue_of(vendor::Stream stream) { return *static_cast<WorkQueue*>(stream.handle); }

const EventPointer& state_of(vendor::Event event) { return *static_cast<EventPointer*>(event); }

void refuse_captured(const std::vector<Work>* capture) {
  if (capture != nullptr) fail("cohort: the host cannot wait for work that is being captured.");
}

}  // namespace

void configure_streams(StreamOrder order) {
  const auto lock = lock_streams();
  scheduler().configure(order);
}

void enqueue(vendor::Stream stream, Work work) {
  const auto lock = lock_streams();
  WorkQueue& queue = queue_of(stream);
  if (queue.capture != nullptr) return queue.capture->push_back(std::move(work));
  scheduler().add(queue, {std::move(work)});
}

void capture_into(vendor::Stream stream, std::vector<Work>* list) {
  const auto lock = lock_streams();
  const std::vector<Work>* const ended = std::exchange(queue_of(stream).capture, list);
  for (WorkQueue& queue : scheduler().queues) {
    if (list == nullptr && queue.capture == ended) queue.capture = nullptr;
  }
}

const std::vector<Work>* captured_into(vendor::Stream stream) {
  const auto lock = lock_streams();
  return queue_of(stream).capture;
}

}  // namespace cohort::detail::emulated

namespace cohort::detail::vendor {

using emulated::lock_streams;
using emulated::queue_of;
using emulated::refuse_captured;
using emulated::scheduler;
using emulated::state_of;

Stream create_stream(int device) {
  const auto lock = lock_streams();
  scheduler().queues.remove_if(
      [](const emulated::WorkQueue& queue) { return queue.is_destroyed && queue.waiting.empty(); });
  emulated::WorkQueue& queue = scheduler().queues.emplace_back();
  queue.device = device;
  return {&queue, device};
}

void destroy_stream(Stream stream) noexcept {
  const auto lock = lock_streams();
  queue_of(stream).is_destroyed = true;
}

int device_of(Stream stream) { return queue_of(stream).device; }
bool is_per_thread(Stream /*stream*/) { return false; }

bool is_being_captured(Stream stream) { return emulated::captured_into(stream) != nullptr; }

void outside_capture(FunctionRef<void()> work) { work(); }

/// Nothing runs while the host spins.
bool may_spin(int /*device*/) { return false; }

bool is_idle(Stream stream) {
  const auto lock = lock_streams();
  refuse_captured(queue_of(stream).capture);
  const bool was_idle = queue_of(stream).waiting.empty();
  scheduler().poll(queue_of(stream));
  return was_idle;
}

void wait(Stream stream) {
  const auto lock = lock_streams();
  refuse_captured(queue_of(stream).capture);
  scheduler().wait(queue_of(stream), [] { return false; });
}

void wait_for_device(int device) {
  const auto lock = lock_streams();
  scheduler().wait_for_device(device);
}

void defer_faults(FunctionRef<void()> work) noexcept {
  try {
    work();
  } catch (...) {
    const auto lock = lock_streams();
    scheduler().fault = std::current_exception();
  }
}

Event record_event(Stream stream, EventUse /*use*/) {
  const auto lock = lock_streams();
  emulated::WorkQueue& queue = queue_of(stream);
  const auto state = std::make_shared<emulated::EventState>();
  state->capture = queue.capture;
  const auto pass = [state] {
    state->queue = nullptr;
    state->time = std::chrono::steady_clock::now();
  };
  if (queue.capture == nullptr && queue.waiting.empty()) {
    pass();
  } else if (queue.capture == nullptr) {
    state->queue = &queue;
    scheduler().add(queue, {pass});
  }
  return new emulated::EventPointer(state);
}

void destroy_event(Event event) noexcept { delete static_cast<emulated::EventPointer*>(event); }

void wait_in_stream(Stream stream, Event event) {
  const auto lock = lock_streams();
  emulated::WorkQueue& queue = queue_of(stream);
  const emulated::EventPointer& state = state_of(event);
  if (queue.capture == nullptr && state->capture == nullptr) {
    return scheduler().add(queue, {[] {}, state});
  }
  bool is_open = false;
  for (const emulated::WorkQueue& any : scheduler().queues)
    is_open |= any.capture == state->capture;
  if (!is_open || (queue.capture != nullptr && queue.capture != state->capture)) {
    fail("cohort: an event cannot order work that is captured and work outside that capture.");
  }
  queue.capture = state->capture;
}

void wait_for_event(Event event) {
  const auto lock = lock_streams();
  const emulated::EventState& state = *state_of(event);
  refuse_captured(state.capture);
  emulated::WorkQueue idle;
  scheduler().wait(state.queue != nullptr ? *state.queue : idle,
                   [&] { return state.queue == nullptr; });
}

bool has_passed(Event event) {
  const auto lock = lock_streams();
  const emulated::EventState& state = *state_of(event);
  refuse_captured(state.capture);
  emulated::WorkQueue idle;
  const bool had_passed = state.queue == nullptr;
  scheduler().poll(had_passed ? idle : *state.queue);
  return had_passed;
}

std::optional<double> seconds_between(Event begin, Event end) {
  bool have_passed = false;
  defer_faults([&] { have_passed = has_passed(end) && has_passed(begin); });
  if (!have_passed) return std::nullopt;
  return std::chrono::duration<double>(state_of(end)->time - state_of(begin)->time).count();
}

}  // namespace cohort::detail::vendor
