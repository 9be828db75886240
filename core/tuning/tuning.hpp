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

/// Works out what a policy's AUTO sizes leave open, for the functor whose type has this name.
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

/// Plans one launch, and times it for as long as it lives if tuning asks for that. It never waits.
class Trial {
 public:
  Trial() = default;
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() {
    if (running_ != nullptr) finish();
  }

  LaunchPlan plan_teams(const TunedKernel& which, const TeamRequest& request,
                        const KernelFacts& kernel, const DeviceLimits& device);
  /// The grid has a thread for every `each` of the items.
  GridPlan plan_grid(const TunedKernel& which, std::uint64_t items, std::uint64_t each,
                     const KernelFacts& kernel, const DeviceLimits& device);

  struct Timing;

 private:
  [[gnu::cold]] void finish() noexcept;

  Timing* running_ = nullptr;
};

/// For initialize. An empty path keeps nothing, and one that no file can have throws.
void start_tuning(bool everything, std::string_view file);
/// For finalize, once the device is idle: settles every kernel, and writes the file.
void stop_tuning() noexcept;

}  // namespace cohort::detail
