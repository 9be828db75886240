// Host instances, and the order of the launches on them.
#pragma once

#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/runtime/event.hpp>

#include <cstdint>
#include <string_view>

namespace cohort::detail {

/// Names an instance of a host space. It holds no resources, so its copies need no count. The low
/// half is its number. The high half is the most threads that it may use, or 0 for all.
enum class HostInstance : std::uint64_t { default_serial, default_openmp };

HostInstance new_host_instance(int most_threads = 0) noexcept;

/// As tools know it: 1 for a default instance.
inline std::uint32_t number_of(HostInstance instance) {
  return instance == HostInstance::default_serial ? 1 : static_cast<std::uint32_t>(instance);
}

inline int most_threads_of(HostInstance instance) {
  return static_cast<int>(static_cast<std::uint64_t>(instance) >> 32);
}

/// Waits for the launches that have been made on `instance`, by any thread. The rest is for tools.
void fence_host(HostInstance instance, const char* space, std::string_view label);

/// Waits as a fence does, but tools do not hear of it.
InstanceEvent host_event(HostInstance instance);
void wait_on_host(HostInstance instance, const InstanceEvent& event);

/// What each thread of a launch does. It is not a FunctionRef, since OpenMP hands a single pointer
/// to its threads with one cache miss less.
class ThreadTask {
 public:
  virtual void operator()(int rank) const = 0;

 protected:
  ~ThreadTask() = default;
};

/// The threads that an instance offers to the calling thread.
struct ThreadPool {
  HostInstance instance;
  int size = 1;
  /// Calls `work` for each of `ranks`. Each team of `team_size` ranks runs at once. Returns false,
  /// having called nothing, if it cannot get that many threads. Null if the caller works alone.
  bool (*run)(int ranks, int team_size, const ThreadTask* work) = nullptr;

  /// As many threads as get `least_each` of `items`, and at least one.
  int threads_for(std::size_t items, std::size_t least_each) const {
    return static_cast<int>(smaller(larger(items / least_each, 1), size));
  }
};

/// A first-come, first-served lock on an instance, held for the length of a launch. It does not
/// wait where that would deadlock, as for the launch that it is nested in.
class HostLaunch {
 public:
  HostLaunch(std::string_view kernel_label, const ThreadPool& threads);
  HostLaunch(const HostLaunch&) = delete;
  HostLaunch& operator=(const HostLaunch&) = delete;
  ~HostLaunch();

  const std::string_view label;
  const ThreadPool pool;
  /// The launch that this one is nested in, or null.
  const HostLaunch* const parent;

  /// Rises from launch to launch. One that is nested on the same instance has the outer one's.
  std::uint64_t ticket() const { return ticket_; }

 private:
  std::uint64_t ticket_ = 0;
  bool is_queued_ = false;
};

/// No launch has a ticket below this, which leaves those values free to mean something else.
inline constexpr std::uint64_t first_ticket = 2;

/// The innermost launch that this thread has made or works for, or null.
extern constinit thread_local const HostLaunch* current_launch;

bool launch_has_ended(std::uint64_t ticket);

/// Returns false at once if that launch cannot end before the caller goes on.
bool wait_for_launch(std::uint64_t ticket);

}  // namespace cohort::detail
