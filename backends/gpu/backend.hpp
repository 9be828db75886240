// The Backend of CUDA, HIP and the emulated GPU: for each policy, it plans a grid and picks a
// kernel.
#pragma once

#include <cohort/backends/gpu/graph/gpu_graph.hpp>
#include <cohort/backends/gpu/kernels/md_range.hpp>
#include <cohort/backends/gpu/kernels/ragged.hpp>
#include <cohort/backends/gpu/kernels/scan_kernel.hpp>
#include <cohort/backends/gpu/kernels/shaped_loop.hpp>
#include <cohort/backends/gpu/runtime/launcher.hpp>
#include <cohort/backends/gpu/runtime/transfer.hpp>
#include <cohort/backends/gpu/runtime/walk_trial.hpp>
#include <cohort/core/md/view_order.hpp>
#include <cohort/core/tuning/tuning.hpp>

namespace cohort::detail {

template <class Space>
struct GpuBackend {
  using Member = GpuMember<Space>;
  template <class Shape>
  using Items = GpuItems<Shape>;
  using Copies = GpuCopies<Space>;

  static const DeviceLimits& limits(const Space& space) { return gpu_limits(instance_of(space)); }

  using Queue = GpuInstance*;
  static Queue queue_of(const Space& space) { return instance_of(space); }
  static GraphBackend<Queue>* new_graph(Queue queue, void* native) {
    return new_gpu_graph(queue, native);
  }
  static const void* loop_kernel() {
    return vendor::kernel_address<LaunchBounds<>, LoopTest<Space>, const int*>();
  }

  static void copy_bytes(const Space& space, void* to, const void* from, std::size_t bytes) {
    if (bytes > 0) transfer(instance_of(space), to, from, bytes);
  }

  static void fill_bytes(const Space& space, void* to, unsigned char byte, std::size_t bytes) {
    if (bytes > 0) fill_on_gpu(instance_of(space), to, byte, bytes);
  }

  template <class Policy, class Body>
  static void run(std::string_view label, const Policy& policy, const Body& body,
                  const TargetsOf<Body>& targets) {
    using PolicyIndex = typename Policy::index_type;
    const std::uint64_t length = length_of(policy.begin(), policy.end());
    if constexpr (Body::reduces) {
      run_flat(label, policy, length, body, targets, [&](const GridPlan& grid) {
        return GridStrideLoop<PolicyIndex>::of(policy.begin(), length, grid);
      });
    } else {
      constexpr unsigned batch = Policy::static_batch_size::batch_size;
      const std::uint64_t per_thread =
          divide_up(iterations_per_thread(length, limits(policy.space())), batch) * batch;
      const auto make_loop = [&](const GridPlan& grid) {
        return BlockedLoop<PolicyIndex, batch>{policy.begin(), static_cast<unsigned>(grid.threads),
                                               length, per_thread * grid.threads};
      };
      run_flat(label, policy, length, body, targets, make_loop, per_thread);
    }
  }

  template <class Policy, class Body>
  static void scan(std::string_view label, const Policy& policy, const Body& body,
                   const TargetsOf<Body>& targets) {
    constexpr unsigned bound = Policy::launch_bounds::maxTperB;
    using Scan =
        ScanKernel<Body, typename Policy::index_type, bound == 0 || bound >= vendor::widest_warp>;
    const KernelLauncher<Policy, Scan, Body> launcher{instance_of(policy.space())};
    const DeviceLimits& device = limits(policy.space());
    const std::uint64_t length = length_of(policy.begin(), policy.end());
    GridPlan grid = plan_grid(length, launcher.facts_with(body), device);
    // Long tiles wait for each other less often, but a short range needs every thread it can get.
    const std::uint64_t threads = grid.threads;
    const auto rows = static_cast<unsigned>(
        smaller(divide_up(larger(length, 1), threads * grid.blocks), Scan::most_rows));
    const std::uint64_t tiles = divide_up(larger(length, 1), threads * rows);
    grid.blocks = static_cast<int>(smaller(tiles, grid.blocks));
    Scan kernel{GridResults<Body>::of(body, targets, grid),
                policy.begin(),
                length,
                static_cast<unsigned>(threads),
                rows,
                tiles};
    LaunchRequest request = flat_request(label, grid);
    request.tile_state_bytes = kernel.tile_state_bytes(smaller(device.warp_size, grid.threads));
    launcher.launch(request, body, kernel);
  }

  template <class Loop, class Policy, class Body>
  static void run_box(std::string_view label, const Policy& policy, const Box<Loop::rank>& box,
                      const Body& body, const TargetsOf<Body>& targets) {
    const auto first_walk = [&] {
      const ViewOrder views = ViewOrder::of(body.functor, Policy::inner_direction, box.points());
      return first_gpu_walk(box.axis, Loop::rank, views.is_opposed);
    };
    WalkTrial trial;
    Walk walk;
    if (box.points() >= least_points_to_reorder) {
      walk = Body::reduces ? first_walk()
                           : trial.choose(TunedKernel::of<Body>(label, instance_of(policy.space())),
                                          box.axis, Loop::rank, first_walk);
    }
    const Pencils pencils =
        Pencils::over(box.axis, Loop::rank, walk, Body::reduces, policy.space().concurrency());
    run_flat(label, policy, pencils.count, body, targets,
             [&](const GridPlan& grid) { return PencilLoop<Loop>{FlatGrid(grid), pencils}; });
  }

  /// Of both kernels that a team launch may run, or of a TeamShape's one.
  template <class Policy, class Body>
  static KernelFacts team_kernel_facts(const Space& space) {
    GpuInstance* const instance = instance_of(space);
    KernelFacts facts = LauncherFor<Policy, Body, LoopFor<Policy, Body, false>>{instance}.facts();
    const KernelFacts for_warps =
        LauncherFor<Policy, Body, LoopFor<Policy, Body, true>>{instance}.facts();
    facts.warp_team_registers = for_warps.registers;
    facts.static_bytes = larger(facts.static_bytes, for_warps.static_bytes);
    return facts;
  }

  template <class Policy, class Body>
  static void run_teams(std::string_view label, const Policy& policy, const LaunchPlan& plan,
                        const Body& body, const TargetsOf<Body>& targets) {
    const DeviceLimits& device = limits(policy.space());
    TeamLayout layout(plan, device);
    LaunchRequest request;
    request.call.label = label;
    request.call.block = {layout.sizes.lanes.value, layout.sizes.spacing / layout.sizes.lanes.value,
                          layout.teams_per_block};
    request.call.shared_bytes = plan.dynamic_bytes;
    request.level1_bytes = layout.level1_stride * plan.level1_blocks * plan.teams_per_block;
    request.counter_bytes = layout.level1_pools * sizeof(unsigned);
    // AMD's limit on a grid's size, or a TeamShape's level 1 pools, can force several launches.
    do {
      if constexpr (ShapedTeam<typename Policy::member_type>) {
        launch_loop(request, policy, body, targets, plan,
                    LoopFor<Policy, Body, false>{layout, League(plan)});
      } else if (has_warp_teams(plan, device)) {
        launch_loop(request, policy, body, targets, plan, LoopFor<Policy, Body, true>{layout});
      } else {
        launch_loop(request, policy, body, targets, plan, LoopFor<Policy, Body, false>{layout});
      }
      layout.first_team += layout.grid_teams;
    } while (!plan.is_persistent && layout.first_team < plan.league_size);
  }

  /// A few tiles to each resident warp, so that the hardware evens out what they cost. Rows of
  /// about one length need no tiles, and get 0.
  static std::uint64_t tile_units(const Space& space, const RowStats& stats, int rows) {
    const std::uint64_t width = limits(space).warp_size;
    constexpr std::uint64_t waves = 4;
    constexpr std::uint64_t least_items_per_lane = 4;
    const bool even = stats.items <= UINT32_MAX &&
                      stats.longest <= smaller(2 * (stats.items / rows) + 16, least_split_length);
    return even ? 0
                : larger(divide_up(stats.items + rows, waves * (space.concurrency() / width)),
                         least_items_per_lane * width);
  }

  template <class Policy, class Body, class TileLoop>
  static void run_tiles(std::string_view label, const Policy& policy, const Body& body,
                        const TargetsOf<Body>& targets, const TileLoop& tile_loop) {
    constexpr unsigned bound = Policy::launch_bounds::maxTperB;
    static_assert(bound == 0 || bound >= vendor::widest_warp,
                  "cohort: a ragged loop needs LaunchBounds of at least a warp");
    const auto& partition = partition_of(policy);
    const std::uint64_t width = limits(policy.space()).warp_size;
    const auto launch = [&]<bool Even>(std::bool_constant<Even> /*even*/, int log_lanes,
                                       std::uint64_t threads) {
      run_flat(label, policy, threads, body, targets, [&](const GridPlan& grid) {
        return RaggedLoop<TileLoop, Even>{FlatGrid(grid),
                                          tile_loop,
                                          partition.tile_starts(),
                                          {partition.start(), partition.finish()},
                                          log_lanes,
                                          threads};
      });
    };
    if (partition.tiles > 0) return launch(std::false_type{}, 0, partition.tiles * width);

    // Several items to a lane keep loads in flight. But a row needs 8 lanes to use whole memory
    // sectors, and a small launch needs all the threads that it can use.
    const std::uint64_t items = partition.stats.items;
    const std::uint64_t rows = partition.rows;
    const std::uint64_t wanted = larger(larger(items / 7, smaller(items / 2, 8 * rows)),
                                        smaller(items, policy.space().concurrency() / 2));
    int log_lanes = 0;
    while ((1U << log_lanes) < width && (rows << log_lanes) < wanted) ++log_lanes;
    launch(std::true_type{}, log_lanes, round_up(rows << log_lanes, width));
  }

  template <class Use>
  static void with_memory(const Space& space, std::size_t bytes, std::string_view label,
                          const Use& use) {
    bytes > 0 ? with_temporary(instance_of(space), bytes, label, use) : use(nullptr);
  }

 private:
  template <class Policy, class Body, class Loop>
  using LauncherFor = KernelLauncher<Policy, LoopKernel<Body, Loop>, Body>;

  /// A team kernel's loop; with `Warps`, for teams of exactly a warp. Large values and arrays cost
  /// far more than the team around them, so they get the general loop there too, and compile once.
  template <class Policy, class Body, bool Warps>
  using LoopFor = std::conditional_t<
      ShapedTeam<typename Policy::member_type>, ShapedLoop<typename Policy::member_type>,
      TeamLoop<Space, Warps && fits_registers<typename Body::value_type> && !Body::is_array>>;

  template <class Policy, class Body, class Plan, class Loop>
  static void launch_loop(LaunchRequest request, const Policy& policy, const Body& body,
                          const TargetsOf<Body>& targets, const Plan& plan, const Loop& loop) {
    LoopKernel<Body, Loop> kernel{GridResults<Body>::of(body, targets, plan), loop};
    const LauncherFor<Policy, Body, Loop> launcher{instance_of(policy.space())};
    if constexpr (Policy::experimental_contains_desired_occupancy) {
      const vendor::Dim3 block = request.call.block;
      request.call.shared_bytes = shared_bytes_for_occupancy(
          policy.desired_occupancy().value(), static_cast<int>(block.x * block.y * block.z),
          request.call.shared_bytes, launcher.facts(), limits(policy.space()));
    }
    launcher.launch(request, body, kernel);
  }

  /// Runs a for or a reduce on a flat grid of about `items / per_thread` threads. `make_loop(grid)`
  /// gives its grid loop.
  template <class Policy, class Body, class MakeLoop>
  static void run_flat(std::string_view label, const Policy& policy, std::uint64_t items,
                       const Body& body, const TargetsOf<Body>& targets, const MakeLoop& make_loop,
                       std::uint64_t per_thread = 1) {
    GpuInstance* const instance = instance_of(policy.space());
    const LauncherFor<Policy, Body, decltype(make_loop(GridPlan{}))> launcher{instance};
    Trial trial;
    const GridPlan grid =
        trial.choose_grid(TunedKernel::of<Body>(label, instance), items, per_thread,
                          launcher.facts_with(body), gpu_limits(instance));
    launch_loop(flat_request(label, grid), policy, body, targets, grid, make_loop(grid));
  }
};

}  // namespace cohort::detail
