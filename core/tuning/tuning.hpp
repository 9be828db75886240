// Measured tuning: successive launches of a kernel try the shapes that fit, and keep the fastest.
#pragma once

#include <cohort/core/plan/grid_planner.hpp>
#include <cohort/core/plan/team_planner.hpp>
#include <cohort/core/runtime/profiling.hpp>

#include <cstdint>
#include <string_view>

namespace cohort::detail {

/// Set by initialize: every AUTO stands for TUNED, and flat GPU kernels are tuned too.
extern bool tunes_everything;
/// Cleared by initialize if tuning is turned off in so many words.
extern bool measures_walks;

/// Decides which of the request's AUTO sizes the planner or the tuner may choose, and applies any
/// earlier team_size_recommended. `functor` is the mangled name of the functor's type.
void resolve_auto(TeamRequest& request, const char* functor, bool on_gpu);

/// Which kernel a launch runs, and where.
struct TunedKernel {
  template <class Body>
  static TunedKernel of(std::string_view label, void* gpu_instance) {
    return {label, mangled_name<typename Body::functor_type>, mangled_name<typename Body::tag_type>,
            gpu_instance};
  }

  std::string_view label;
  /// Functions, so that their addresses also tell which program or library holds the kernel.
  const char* (*functor)();
  const char* (*tag)();
  void* gpu_instance;
};

/// Plans one launch. If the launch is a tuning trial, it is timed from the plan until this object
/// is destroyed. It never waits for the device.
class Trial {
 public:
  Trial() = default;
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() {
    if (running_ != nullptr) finish();
  }

  LaunchPlan choose_teams(const TunedKernel& which, const TeamRequest& request,
                          const KernelFacts& kernel, const DeviceLimits& device);
  /// Plans a flat kernel in which each thread takes `per_thread` items.
  GridPlan choose_grid(const TunedKernel& which, std::uint64_t items, std::uint64_t per_thread,
                       const KernelFacts& kernel, const DeviceLimits& device);

  struct Timing;

 private:
  [[gnu::cold]] void finish() noexcept;

  Timing* running_ = nullptr;
};

/// For initialize. With an empty path no results are saved. Throws for a bad path.
void start_tuning(bool everything, bool walks, std::string_view file);
/// For finalize, once the device is idle: picks each kernel's best shape, and writes the file.
void stop_tuning() noexcept;

}  // namespace cohort::detail
