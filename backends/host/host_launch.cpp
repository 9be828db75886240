#include <cohort/backends/host/host_launch.hpp>

#include <cohort/backends/host/arena.hpp>
#include <cohort/backends/host/graph/recorded_launch.hpp>
#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/graph/recording.hpp>
#include <cohort/core/tools/listeners.hpp>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <ostream>
#include <vector>

namespace cohort::detail {

constinit thread_local const HostLaunch* current_launch = nullptr;

namespace {

/// The launches of all host instances that have not ended, and who waits for which.
class LaunchQueue {
 public:
  using Lock = std::unique_lock<std::mutex>;

  /// Never destroyed, since static objects fence too.
  static LaunchQueue& get() {
    static LaunchQueue& kept = *new LaunchQueue;
    return kept;
  }

  Lock lock() { return Lock(mutex_); }

  /// Returns the new launch's ticket.
  std::uint64_t add(HostInstance instance) {
    launches_.push_back({next_ticket_, instance});
    return next_ticket_++;
  }

  void remove(std::uint64_t ticket) {
    launches_.erase(std::ranges::find(launches_, ticket, &Entry::ticket));
    if (waiters_ != nullptr) ended_.notify_all();
  }

  bool holds(std::uint64_t ticket) const {
    return std::ranges::find(launches_, ticket, &Entry::ticket) != launches_.end();
  }

  /// Returns false at once if the wait would be a deadlock.
  bool wait_for(Lock& lock, std::uint64_t ticket) {
    if (needs(ticket, current_launch)) return false;
    Waiter self{current_launch, ticket, waiters_};
    waiters_ = &self;
    ended_.wait(lock, [&] { return !holds(ticket); });
    Waiter** link = &waiters_;
    while (*link != &self) link = &(*link)->next;
    *link = self.next;
    return true;
  }

  /// Waits for the launches so far, on one instance or on all.
  void wait_for_all(Lock& lock, std::optional<HostInstance> instance) {
    for (std::uint64_t below = next_ticket_;;) {
      const auto latest = std::find_if(launches_.rbegin(), launches_.rend(), [&](const Entry& e) {
        return e.ticket < below && e.instance == instance.value_or(e.instance);
      });
      if (latest == launches_.rend()) return;
      below = latest->ticket;
      wait_for(lock, below);
    }
  }

 private:
  struct Entry {
    std::uint64_t ticket;
    HostInstance instance;
  };

  struct Waiter {
    const HostLaunch* inside;
    std::uint64_t awaited;
    Waiter* next;
  };

  LaunchQueue() { launches_.reserve(64); }

  static bool encloses(std::uint64_t ticket, const HostLaunch* launch) {
    while (launch != nullptr && launch->ticket() != ticket) launch = launch->parent;
    return launch != nullptr;
  }

  /// Whether the launch with `ticket` cannot end while a thread of `launch` waits. No wait that
  /// would close a cycle is ever begun, so the recursion ends.
  bool needs(std::uint64_t ticket, const HostLaunch* launch) const {
    if (encloses(ticket, launch)) return true;
    for (const Waiter* waiter = waiters_; waiter != nullptr; waiter = waiter->next) {
      if (encloses(ticket, waiter->inside) && needs(waiter->awaited, launch)) return true;
    }
    return false;
  }

  std::mutex mutex_;
  std::condition_variable ended_;
  std::vector<Entry> launches_;
  Waiter* waiters_ = nullptr;
  std::uint64_t next_ticket_ = first_ticket;
};

}  // namespace

HostInstance new_host_instance(int most_threads) noexcept {
  static constinit std::atomic last{static_cast<std::uint32_t>(HostInstance::default_openmp)};
  return HostInstance{static_cast<std::uint64_t>(most_threads) << 32 | ++last};
}

HostLaunch::HostLaunch(std::string_view kernel_label, const ThreadPool& threads)
    : label(kernel_label), pool(threads), parent(current_launch) {
  if (is_recording()) refuse_other_instance(label);  // One that can be recorded has been by now.
  const HostLaunch* outer = parent;
  while (outer != nullptr && outer->pool.instance != pool.instance) outer = outer->parent;
  if (outer != nullptr) {
    ticket_ = outer->ticket_;
    current_launch = this;
    return;
  }
  LaunchQueue& queue = LaunchQueue::get();
  auto lock = queue.lock();
  ticket_ = queue.add(pool.instance);
  is_queued_ = true;
  current_launch = this;
  queue.wait_for_all(lock, pool.instance);
}

HostLaunch::~HostLaunch() {
  current_launch = parent;
  if (!is_queued_) return;
  const auto lock = LaunchQueue::get().lock();
  LaunchQueue::get().remove(ticket_);
}

bool launch_has_ended(std::uint64_t ticket) {
  const auto lock = LaunchQueue::get().lock();
  return !LaunchQueue::get().holds(ticket);
}

bool wait_for_launch(std::uint64_t ticket) {
  auto lock = LaunchQueue::get().lock();
  return LaunchQueue::get().wait_for(lock, ticket);
}

void fence_host(HostInstance instance, const char* space, std::string_view label) {
  refuse_recorded_fence(label);
  const FenceEvent event(label, space, number_of(instance));
  auto lock = LaunchQueue::get().lock();
  LaunchQueue::get().wait_for_all(lock, instance);
}

InstanceEvent host_event(HostInstance instance) {
  if (is_in_host_recording(instance)) {
    InstanceEvent event = event_on_host();
    mark_as_recorded(event);
    return event;
  }
  auto lock = LaunchQueue::get().lock();
  LaunchQueue::get().wait_for_all(lock, instance);
  return event_on_host();
}

void wait_on_host(HostInstance instance, const InstanceEvent& event) {
  // A host replays its launches in the order in which they were recorded, so it needs no edge.
  is_of_this_recording(event, /*on_gpu=*/false) ? join_host_recording(instance) : event.wait();
}

Runtime* host_runtime() {
  struct HostRuntime final : Runtime {
    void fence() override {
      if (inside_kernel || current_launch != nullptr) return;  // It would wait for itself.
      auto lock = LaunchQueue::get().lock();
      LaunchQueue::get().wait_for_all(lock, std::nullopt);
    }
    void give_back_memory() override { give_back_arenas(); }
    void describe(std::ostream& out) const override { out << "Serial: 1 thread\n"; }
  };
  static constinit HostRuntime runtime;
  return &runtime;
}

}  // namespace cohort::detail
