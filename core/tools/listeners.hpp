// Who listens to events, and how the compiled library calls them.
#pragma once

#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/profile/profiler.hpp>
#include <cohort/core/runtime/profiling.hpp>
#include <cohort/core/tools/callbacks.hpp>

#include <map>
#include <mutex>
#include <string>

namespace cohort::detail {

using kokkos_tools::experimental::EventSet;

struct ReportedBlock {
  MemoryKind kind;
  std::string label;
  std::size_t bytes;
  /// Or only the built-in profiler has counted it.
  bool was_told;
};

struct Listeners {
  /// Guards the rest. Tools have no locks of their own. Recursive, since a callback may use the
  /// library.
  std::recursive_mutex mutex;
  EventSet callbacks{};
  EventSet paused{};
  /// Timed events wait for the device, so that the tool's clock times the work.
  bool wants_fences = true;
  GpuProfiler gpu;
  /// Tools match a free to its allocation, so only what was reported is reported again.
  std::map<const void*, ReportedBlock> blocks;
  std::size_t open_regions = 0;

  bool any() const;
  /// After a change, with the mutex held: sets what is_profiling and tools_listen read.
  void publish() const;
};

Listeners& listeners();

extern bool any_tool_listens;

/// As is_profiling, but without the built-in profiler, which needs neither names nor the mutex.
inline bool tools_listen() { return __atomic_load_n(&any_tool_listens, __ATOMIC_RELAXED); }

template <auto Event>
bool is_heard() {
  if (!tools_listen()) return false;
  const std::scoped_lock lock(listeners().mutex);
  return listeners().callbacks.*Event != nullptr;
}

/// Calls the callback for `Event`, a member of EventSet, if there is one.
template <auto Event, class... Arguments>
void tell(Arguments... arguments) {
  if (!tools_listen()) return;
  const std::scoped_lock lock(listeners().mutex);
  if (const auto callback = listeners().callbacks.*Event) callback(arguments...);
}

void wait_for_gpu_if_wanted() noexcept;

/// The same, once the GPU's work is done.
template <auto Event, class... Arguments>
void tell_timed(Arguments... arguments) {
  if (!is_heard<Event>()) return;
  wait_for_gpu_if_wanted();
  tell<Event>(arguments...);
}

/// Some tools abort on an empty name.
std::string name_or_default(std::string_view name);

/// Reports a fence for as long as it lives. `space` is an execution space's name, or null for a
/// fence of all.
class FenceEvent {
 public:
  FenceEvent(std::string_view label, const char* space, std::uint32_t instance) {
    if (tools_listen()) open(label, space, instance);
    wait_.begin(profile::Activity::wait, label);
  }
  FenceEvent(const FenceEvent&) = delete;
  FenceEvent& operator=(const FenceEvent&) = delete;
  ~FenceEvent() {
    if (is_open_) tell<&EventSet::end_fence>(id_);
  }

 private:
  [[gnu::cold]] void open(std::string_view label, const char* space, std::uint32_t instance);

  std::uint64_t id_ = 0;
  bool is_open_ = false;
  profile::Call wait_;
};

}  // namespace cohort::detail
