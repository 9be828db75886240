// How the compiled library tells the built-in profiler what it is doing. All else in this folder
// is behind these calls.
#pragma once

#include <cohort/core/base/spaces.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cohort {
struct LaunchPlan;
}

namespace cohort::detail::profile {

extern bool is_running;

/// The calls below may be made only while this is true, unless they say otherwise.
inline bool is_on() {
  return __builtin_expect(__atomic_load_n(&is_running, __ATOMIC_RELAXED), false);
}

/// Before the backends start: reads the setting, and opens the trace. Throws Error if it cannot.
void configure(std::string_view setting);
/// Once they have started. It does nothing unless the setting asked for a profile.
void start();
/// Prints the report and closes the trace, if the profiler is on.
void finish() noexcept;

/// What a host thread is doing in one of the library's calls.
enum class Activity : std::uint8_t { host_kernel, launch, copy, wait, memory, region };
inline constexpr std::size_t activity_count = 6;

/// An instance of an execution space.
struct Instance {
  const char* space = nullptr;
  std::uint32_t number = 0;

  bool operator==(const Instance&) const = default;
};

/// Names a kernel that has no label. The first two are results of signature_with.
struct KernelType {
  const char* functor = nullptr;
  const char* tag = nullptr;
  const char* mangled_functor = nullptr;
};

// Each of these begins a call on this thread, which end_call ends. Calls nest. A kernel inside
// another call, such as a copy, counts as a part of that call.

/// `pattern` is a literal, such as "for".
void begin_kernel(const char* pattern, std::string_view label, Instance instance,
                  const KernelType& type = {});
/// `from` is null for a fill.
void begin_copy(MemoryKind to, std::string_view to_label, const MemoryKind* from,
                std::string_view from_label, std::size_t bytes);
/// A wait with no label is named after the call that it is in.
void begin_call(Activity activity, std::string_view label);
/// It may come after the profiler has finished.
void end_call() noexcept;

/// A call for as long as it lives. It does nothing while the profiler is off, or inside a kernel.
class Call {
 public:
  Call() = default;
  explicit Call(Activity activity, std::string_view label = {}) { begin(activity, label); }
  Call(const char* pattern, std::string_view label, Instance instance) {
    if (is_on()) begin_if_alone(pattern, label, instance);
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    if (is_open_) end_call();
  }

  void begin(Activity activity, std::string_view label = {}) {
    if (!is_on() || inside_kernel) return;
    begin_call(activity, label);
    is_open_ = true;
  }

  /// For work that is a kernel of its own only if no other call is open, such as a sort.
  void begin_if_alone(const char* pattern, std::string_view label, Instance instance);

 private:
  bool is_open_ = false;
};

// The shape of the kernel that this thread is launching.
void note_teams(const LaunchPlan& plan);
void note_host_threads(int threads);

void push_region(std::string_view name);
/// False if this thread has none open.
bool pop_region() noexcept;

/// `bytes` is negative for a release.
void add_memory(MemoryKind kind, std::string_view label, std::int64_t bytes);

}  // namespace cohort::detail::profile
