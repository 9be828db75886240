// The launches that CUDA, HIP and the emulated GPU share.
#pragma once

#include <cohort/backends/gpu/job.hpp>
#include <cohort/backends/gpu/launch.hpp>
#include <cohort/backends/gpu/scan_job.hpp>
#include <cohort/backends/gpu/team_work.hpp>
#include <cohort/backends/gpu/work.hpp>
#include <cohort/core/launch.hpp>
#include <cohort/core/tuning.hpp>

namespace cohort::detail {

/// The one kernel that runs `Job` on a functor, and what the runtime says of it.
template <class Bounds, class Job, class Body>
class GpuKernel {
  using Functor = typename Body::functor_type;
  static constexpr bool by_value =
      sizeof(Functor) + sizeof(Job) + alignof(Job) <= vendor::most_argument_bytes;

  struct Prepared {
    const void* address =
        vendor::kernel_address<Bounds, Job,
                               std::conditional_t<by_value, Functor, FunctorInMemory>>();
    KernelFacts facts = vendor::prepare_kernel(address);
  };

  /// A process uses one device, so the runtime is asked once. Each source file may have its own
  /// copy of the kernel, and only the copy that was prepared may have all the shared memory.
  static const Prepared& prepared() {
    static const Prepared kernel;
    return kernel;
  }

 public:
  static const KernelFacts& facts() { return prepared().facts; }

  static KernelFacts facts_with(const Body& body) {
    KernelFacts all = facts();
    all.launch_bound = Bounds::maxTperB;
    describe_values(body, all);
    return all;
  }

  /// `launch` holds the shape and the sizes. The functor is never copied on the host.
  static void submit(GpuInstance* instance, GpuLaunch launch, const Body& body, Job& job) {
    if (job.delivery.blocks == 0) return;
    launch.call.kernel = prepared().address;
    launch.call.starts_early = facts().starts_early;
    launch.call.grid.x = job.delivery.blocks;
    launch.functor = __builtin_addressof(body.functor);
    launch.functor_bytes_to_copy = by_value ? 0 : sizeof(Functor);
    launch.job = &job;
    launch.memory = &job.delivery.memory;
    launch.targets = job.delivery.targets.each;
    launch.target_count = target_count<Body>;
    if constexpr (requires { requires Job::host_can_join; }) {
      const auto join = [&] {
        const vendor::Dim3 block = launch.call.block;
        job.join_posts(body, smaller(block.x * block.y * block.z, gpu_limits().warp_size));
      };
      launch.join_posts = join;
      job.offer_host_join(launch);
      detail::submit(instance, launch);
    } else {
      detail::submit(instance, launch);
    }
  }
};

template <class Body, class Plan>
Delivery<Body> delivery_for(const Body& body, const TargetsOf<Body>& targets, const Plan& plan) {
  return {body.reducer, targets, static_cast<unsigned>(plan.blocks),
          static_cast<unsigned>(plan.workspace_bytes / 2), plan.array_bytes > 0};
}

inline GpuLaunch flat_launch(std::string_view label, const GridPlan& grid,
                             std::size_t partial_bytes) {
  GpuLaunch launch;
  launch.call.label = label;
  launch.call.block.y = static_cast<unsigned>(grid.threads);
  launch.call.shared_bytes = grid.workspace_bytes + grid.array_bytes;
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

  /// Large values and arrays cost so much more than the team around them that one kernel will do.
  template <class Body>
  using WarpWork = TeamWork<Space, fits_registers<typename Body::value_type> && !Body::is_array>;

  template <class Policy, class Body>
  static KernelFacts team_kernel_facts() {
    KernelFacts facts = KernelFor<Policy, Body, TeamWork<Space, false>>::facts();
    const KernelFacts& for_warps = KernelFor<Policy, Body, WarpWork<Body>>::facts();
    facts.warp_team_registers = for_warps.registers;
    facts.static_bytes = larger(facts.static_bytes, for_warps.static_bytes);
    return facts;
  }

  /// Runs a for or a reduce with about a thread to every `each` of `items`; `make_work(grid)`
  /// says how.
  template <class Policy, class Body, class MakeWork>
  static void run_items(std::string_view label, const Policy& policy, std::uint64_t items,
                        const Body& body, const TargetsOf<Body>& targets, const MakeWork& make_work,
                        std::uint64_t each = 1) {
    using Work = decltype(make_work(GridPlan{}));
    using Kernel = KernelFor<Policy, Body, Work>;
    GpuInstance* const instance = instance_of(policy.space());
    Trial trial;
    const GridPlan grid = trial.plan_grid(TunedKernel::of<Body>(label, instance), items, each,
                                          Kernel::facts_with(body), gpu_limits());
    Job<Body, Work> job{delivery_for(body, targets, grid), make_work(grid)};
    Kernel::submit(instance, flat_launch(label, grid, job.partial_bytes(grid.threads)), body, job);
  }

  template <class Policy, class Body>
  static void run(std::string_view label, const Policy& policy, const Body& body,
                  const TargetsOf<Body>& targets) {
    using Offered = typename Policy::index_type;
    const std::uint64_t length = length_of(policy.begin(), policy.end());
    if constexpr (Body::reduces) {
      run_items(label, policy, length, body, targets, [&](const GridPlan& grid) {
        return RangeTurns<Offered>::of(policy.begin(), length, grid);
      });
    } else {
      const std::uint64_t each = iterations_per_thread(length, gpu_limits());
      const auto make_runs = [&](const GridPlan& grid) {
        return RangeRuns<Offered>{policy.begin(), static_cast<unsigned>(grid.threads), length,
                                  each * grid.threads};
      };
      run_items(label, policy, length, body, targets, make_runs, each);
    }
  }

  template <class Policy, class Body>
  static void scan(std::string_view label, const Policy& policy, const Body& body,
                   const TargetsOf<Body>& targets) {
    constexpr unsigned bound = Policy::launch_bounds::maxTperB;
    using Scan =
        ScanJob<Body, typename Policy::index_type, bound == 0 || bound >= vendor::widest_warp>;
    using Kernel = GpuKernel<typename Policy::launch_bounds, Scan, Body>;
    const std::uint64_t length = length_of(policy.begin(), policy.end());
    GridPlan grid = plan_grid(length, Kernel::facts_with(body), gpu_limits());
    // Long tiles wait for each other less often, but a short range needs all the threads it can
    // get.
    const std::uint64_t threads = grid.threads;
    const auto rows = static_cast<unsigned>(
        smaller(divide_up(larger(length, 1), threads * grid.blocks), Scan::most_rows));
    const std::uint64_t tiles = divide_up(larger(length, 1), threads * rows);
    grid.blocks = static_cast<int>(smaller(tiles, grid.blocks));
    Scan job{delivery_for(body, targets, grid), policy.begin(), length,
             static_cast<unsigned>(threads),    rows,           tiles};
    GpuLaunch launch = flat_launch(label, grid, sizeof(ValueWords<typename Body::value_type>));
    launch.device_post_bytes = job.post_bytes(smaller(gpu_limits().warp_size, grid.threads));
    Kernel::submit(instance_of(policy.space()), launch, body, job);
  }

  template <class Policy, class Body>
  static void run_teams(std::string_view label, const Policy& policy, const LaunchPlan& plan,
                        const Body& body, const TargetsOf<Body>& targets) {
    TeamLayout layout(plan);
    const auto submit_as = [&]<class Work>(const Work& work) {
      Job<Body, Work> job{delivery_for(body, targets, plan), work};
      GpuLaunch launch;
      launch.call.label = label;
      launch.call.block = {layout.shape.lanes.value, layout.shape.threads.value,
                           layout.teams_per_block};
      launch.call.shared_bytes = plan.dynamic_bytes;
      launch.partial_bytes = job.partial_bytes(layout.shape.all.value * layout.teams_per_block);
      launch.level1_bytes = layout.level1_stride * plan.level1_blocks * plan.teams_per_block;
      launch.counter_bytes = layout.lent_pools * sizeof(unsigned);
      KernelFor<Policy, Body, Work>::submit(instance_of(policy.space()), launch, body, job);
    };
    do {
      if (has_warp_teams(plan, gpu_limits())) {
        submit_as(WarpWork<Body>{layout});
      } else {
        submit_as(TeamWork<Space, false>{layout});
      }
      layout.first_team += layout.grid_teams;
    } while (!plan.takes_turns && layout.first_team < plan.league_size);
  }
};

}  // namespace cohort::detail
