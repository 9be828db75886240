// The launches that CUDA, HIP and the emulated GPU share.
#pragma once

#include <cohort/backends/gpu/job.hpp>
#include <cohort/backends/gpu/launch.hpp>
#include <cohort/backends/gpu/scan_job.hpp>
#include <cohort/backends/gpu/work.hpp>
#include <cohort/core/launch.hpp>

namespace cohort::detail {

/// The one kernel that runs `Job` on a functor, and what the runtime says of it.
template <class Bounds, class Job, class Body>
class GpuKernel {
  using Functor = typename Body::functor_type;
  static constexpr bool by_value =
      sizeof(Functor) + sizeof(Job) + alignof(Job) <= vendor::most_argument_bytes;

  static const void* address() {
    return vendor::kernel_address<Bounds, Job,
                                  std::conditional_t<by_value, Functor, FunctorInMemory>>();
  }

 public:
  /// A process uses one device, so the answer is asked for once.
  static const KernelFacts& facts() {
    static const KernelFacts known = vendor::prepare_kernel(address());
    return known;
  }

  static GridPlan plan(const Body& body, std::uint64_t items) {
    const DeviceLimits& limits = gpu_limits();
    KernelFacts all = facts();
    all.launch_bound = Bounds::maxTperB;
    describe_values(body, all);
    return plan_grid(items, all, limits);
  }

  /// `launch` holds the shape and the sizes. The functor is never copied on the host.
  static void submit(GpuInstance* instance, GpuLaunch launch, const Body& body, Job& job) {
    if (job.delivery.blocks == 0) return;
    launch.call.kernel = address();
    launch.call.grid.x = job.delivery.blocks;
    launch.functor = __builtin_addressof(body.functor);
    launch.functor_bytes_to_copy = by_value ? 0 : sizeof(Functor);
    launch.job = &job;
    launch.memory = &job.delivery.memory;
    launch.targets = job.delivery.targets.each;
    launch.target_count = target_count<Body>;
    detail::submit(instance, launch);
  }
};

template <class Body, class Plan>
Delivery<Body> delivery_for(const Body& body, const TargetsOf<Body>& targets, const Plan& plan) {
  return {body.reducer, targets, static_cast<unsigned>(plan.blocks),
          static_cast<unsigned>(plan.workspace_bytes / 2)};
}

inline GpuLaunch flat_launch(std::string_view label, const GridPlan& grid,
                             std::size_t partial_bytes) {
  GpuLaunch launch;
  launch.call.label = label;
  launch.call.block.x = static_cast<unsigned>(grid.threads);
  launch.call.shared_bytes = grid.workspace_bytes;
  launch.partial_bytes = partial_bytes;
  return launch;
}

template <class Space>
struct GpuBackend {
  using Member = GpuMember<Space>;

  template <class Policy, class Body, class Work>
  using KernelFor = GpuKernel<typename Policy::launch_bounds, Job<Body, Work>, Body>;

  static const DeviceLimits& limits(const Space& /*space*/) { return gpu_limits(); }

  static void copy_bytes(const Space& space, void* to, const void* from, std::size_t bytes) {
    if (bytes > 0) vendor::copy(stream_of(instance_of(space)), to, from, bytes);
  }

  static void fill_bytes(const Space& space, void* to, unsigned char byte, std::size_t bytes) {
    if (bytes > 0) vendor::fill(stream_of(instance_of(space)), to, byte, bytes);
  }

  template <class Policy, class Body>
  static KernelFacts team_kernel_facts() {
    return KernelFor<Policy, Body, TeamWork<Space>>::facts();
  }

  /// Runs a for or a reduce with about a thread to each of `items`; `make_work(grid)` says how.
  template <class Policy, class Body, class MakeWork>
  static void run_items(std::string_view label, const Policy& policy, std::uint64_t items,
                        const Body& body, const TargetsOf<Body>& targets,
                        const MakeWork& make_work) {
    using Work = decltype(make_work(GridPlan{}));
    using Kernel = KernelFor<Policy, Body, Work>;
    const GridPlan grid = Kernel::plan(body, items);
    Job<Body, Work> job{make_work(grid), delivery_for(body, targets, grid)};
    Kernel::submit(instance_of(policy.space()),
                   flat_launch(label, grid, job.partial_bytes(body, grid.blocks, grid.threads)),
                   body, job);
  }

  template <class Policy, class Body>
  static void run(std::string_view label, const Policy& policy, const Body& body,
                  const TargetsOf<Body>& targets) {
    run_items(label, policy, length_of(policy.begin(), policy.end()), body, targets,
              [&](const GridPlan& grid) {
                return RangeWork<typename Policy::index_type>::of(policy.begin(), policy.end(),
                                                                  grid);
              });
  }

  template <class Policy, class Body>
  static void scan(std::string_view label, const Policy& policy, const Body& body,
                   const TargetsOf<Body>& targets) {
    using Scan = ScanJob<Body, typename Policy::index_type>;
    using Kernel = GpuKernel<typename Policy::launch_bounds, Scan, Body>;
    const std::uint64_t length = length_of(policy.begin(), policy.end());
    const GridPlan grid = Kernel::plan(body, length);
    const int width = smaller(gpu_limits().warp_size, grid.threads);
    const std::uint64_t rows = divide_up(length, std::uint64_t{1} * grid.blocks * grid.threads);
    Scan job{policy.begin(), length, rows * width, static_cast<unsigned>(grid.threads),
             delivery_for(body, targets, grid)};
    GpuLaunch launch =
        flat_launch(label, grid, Scan::partial_bytes(grid.blocks, grid.threads / width));
    launch.passes = 2;
    Kernel::submit(instance_of(policy.space()), launch, body, job);
  }

  template <class Policy, class Body>
  static void run_teams(std::string_view label, const Policy& policy, const LaunchPlan& plan,
                        const Body& body, const TargetsOf<Body>& targets) {
    Job<Body, TeamWork<Space>> job{TeamWork<Space>::of(plan), delivery_for(body, targets, plan)};
    const TeamWork<Space>& work = job.work;
    GpuLaunch launch;
    launch.call.label = label;
    launch.call.block = {work.shape.lanes.value, work.shape.threads.value, work.teams_per_block};
    launch.call.shared_bytes = plan.dynamic_bytes;
    launch.partial_bytes =
        job.partial_bytes(body, plan.blocks, work.shape.all.value * work.teams_per_block);
    launch.level1_bytes = work.level1_stride * work.grid_teams;
    KernelFor<Policy, Body, TeamWork<Space>>::submit(instance_of(policy.space()), launch, body,
                                                     job);
  }
};

}  // namespace cohort::detail
