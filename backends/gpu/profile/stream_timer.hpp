// Times work on a GPU for the built-in profiler, with events in the work's own stream.
#pragma once

#include <cohort/backends/gpu/runtime/launch.hpp>
#include <cohort/core/profile/profiler.hpp>

namespace cohort::detail {

/// Counts and times what this thread puts on an instance while it lives, as one operation of the
/// library's current call. Outside any call, it is a kernel of its own. It never waits, and does
/// nothing while the profiler is off, or within another StreamTimer.
class StreamTimer {
 public:
  /// For one kernel.
  StreamTimer(GpuInstance* instance, const vendor::KernelCall& call, const KernelFacts& facts) {
    if (profile::is_on()) begin(instance, "for", call.label, 0, call.kernel, &call, &facts);
  }

  /// For other work. Operations of one label, one `object` and about one `size` should take about
  /// the same time.
  StreamTimer(GpuInstance* instance, const char* kind, std::string_view label, std::size_t size,
              const void* object = nullptr) {
    if (profile::is_on()) begin(instance, kind, label, size, object, nullptr, nullptr);
  }

  StreamTimer(const StreamTimer&) = delete;
  StreamTimer& operator=(const StreamTimer&) = delete;
  ~StreamTimer() {
    if (is_outermost_) end();
  }

 private:
  struct Timing;

  void begin(GpuInstance* instance, const char* kind, std::string_view label, std::size_t size,
             const void* object, const vendor::KernelCall* call, const KernelFacts* facts);
  void end() noexcept;

  bool is_outermost_ = false;
  profile::Call own_call_;
  /// Null unless this operation is in the sample. `end` deletes it.
  Timing* timing_ = nullptr;
};

}  // namespace cohort::detail
