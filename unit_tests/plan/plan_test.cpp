// The planner as a plain function, on made-up kernels and devices.
#include <cohort/core/plan/grid_planner.hpp>
#include <cohort/core/plan/native_planner.hpp>

#include <cohort/core/base/arithmetic.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

namespace cohort::detail {
namespace plan_test {

constexpr DeviceLimits h100{.is_gpu = true,
                            .warp_size = 32,
                            .multiprocessors = 132,
                            .threads_per_block = 1024,
                            .threads_per_multiprocessor = 2048,
                            .blocks_per_multiprocessor = 32,
                            .registers_per_multiprocessor = 65'536,
                            .default_shared_per_block = 49'152,
                            .shared_per_block = 232'448,
                            .shared_per_multiprocessor = 233'472,
                            .reserved_shared_per_block = 1024,
                            .memory_bytes = std::size_t{80} << 30,
                            .grid_extents = {2'147'483'647, 65'535, 65'535},
                            .block_extents = {1024, 1024, 64}};

constexpr KernelFacts light{.registers = 32, .warp_team_registers = 32};

/// As under TUNED, before any trial.
TeamRequest automatic(std::int64_t league) {
  TeamRequest request;
  request.league_size = league;
  request.may_differ_from_kokkos = true;
  return request;
}

TeamRequest fixed(std::int64_t league, int team_size) {
  TeamRequest request = automatic(league);
  request.team_size = team_size;
  request.auto_team_size = false;
  return request;
}

TEST(Planner, AutoPacksWarpsForALargeLeagueAndWidensForASmallOne) {
  const LaunchPlan large = plan_teams(automatic(1 << 20), light, h100);
  EXPECT_EQ(large.team_size, 32);
  EXPECT_EQ(large.teams_per_block, 8);
  EXPECT_EQ(large.resident_teams, 64);

  const LaunchPlan small = plan_teams(automatic(96), light, h100);
  EXPECT_EQ(small.team_size, 1024);
  EXPECT_EQ(small.teams_per_block, 1);
  EXPECT_EQ(small.blocks, 96);
}

TEST(Planner, AMiddlingLeagueGetsWarpsIfTheyFillTheirWavesOrItsScratchIsSmall) {
  const auto size = [](const TeamRequest& request) {
    return plan_teams(request, light, h100).team_size;
  };
  EXPECT_EQ(size(automatic(8192)), 32);
  EXPECT_GT(size(automatic(9000)), 32);
  TeamRequest request = automatic(2048);
  EXPECT_EQ(size(request), 128);
  request.scratch[0].per_team = 2000;
  EXPECT_EQ(size(request), 32);
}

TEST(Planner, AReduceGetsWarpsForASmallerLeagueThanAForDoes) {
  KernelFacts reduce = light;
  reduce.reduces = true;
  EXPECT_GT(plan_teams(automatic(4096), light, h100).team_size, 32);
  EXPECT_EQ(plan_teams(automatic(4096), reduce, h100).team_size, 32);
  EXPECT_GT(plan_teams(automatic(500), reduce, h100).team_size, 32);
}

TEST(Planner, AutoWidensATeamWhoseScratchLeavesThreadsIdle) {
  TeamRequest request = automatic(1 << 20);
  request.scratch[0].per_team = 3000;
  EXPECT_EQ(plan_teams(request, light, h100).team_size, 32);
  // Warps would be three quarters of the threads that can be resident.
  request.scratch[0].per_team = 4400;
  EXPECT_EQ(plan_teams(request, light, h100).team_size, 64);
  // Wide teams stay as they are, so three can still share all that is on chip.
  EXPECT_EQ(most_scratch(request, light, h100, 0, &ScratchRequest::per_team, 3), 75'776U);
}

TEST(Planner, AutoWidensATeamWhileAsManyStayResident) {
  TeamRequest request = automatic(4096);
  request.scratch[1].per_team = 96'000;
  const LaunchPlan plan = plan_teams(request, light, h100);
  EXPECT_TRUE(plan.level1_on_chip);
  EXPECT_EQ(plan.team_size, 1024);
  EXPECT_EQ(plan.resident_teams, 2);
}

TEST(Planner, ATeamsArraysTakeOnlyTheRoomThatIsLeftOnChip) {
  KernelFacts kernel = light;
  kernel.reduces = true;
  kernel.array_bytes = 88;
  TeamRequest request = fixed(1 << 20, 256);
  const LaunchPlan roomy = plan_teams(request, kernel, h100);
  EXPECT_EQ(roomy.array_bytes, 256U * 88);
  EXPECT_EQ(roomy.dynamic_bytes, roomy.workspace_bytes + roomy.array_bytes);
  EXPECT_THAT(to_string(roomy), testing::HasSubstr("22528 bytes a block"));

  request.scratch[0].per_team = 10'000;
  const LaunchPlan crowded = plan_teams(request, kernel, h100);
  EXPECT_EQ(crowded.array_bytes, 0U);
  EXPECT_EQ(crowded.resident_teams, roomy.resident_teams);
}

TEST(Planner, PacksOnlyTeamsThatItChoseAndThatShareNothingStatic) {
  EXPECT_EQ(plan_teams(fixed(1 << 20, 32), light, h100).teams_per_block, 1);

  KernelFacts with_static = light;
  with_static.static_bytes = 4;
  EXPECT_EQ(plan_teams(automatic(1 << 20), with_static, h100).teams_per_block, 1);

  TeamRequest alone = automatic(1 << 20);
  alone.one_team_per_block = true;
  EXPECT_EQ(plan_teams(alone, light, h100).teams_per_block, 1);

  DeviceLimits switched_off = h100;
  switched_off.packing = Packing::never;
  EXPECT_EQ(plan_teams(automatic(1 << 20), light, switched_off).teams_per_block, 1);
}

TEST(Planner, UnaskedAForHasABlockForEachTeamAndLevel1InDeviceMemory) {
  TeamRequest request = automatic(1 << 20);
  request.may_differ_from_kokkos = false;
  request.scratch[1].per_team = 128;
  const LaunchPlan plan = plan_teams(request, light, h100);
  EXPECT_EQ(plan.blocks, 1 << 20);
  EXPECT_FALSE(plan.level1_on_chip);
  EXPECT_EQ(plan.level1_total_bytes, std::size_t{128} * 2 * plan.resident_teams * 132);

  DeviceLimits switched_on = h100;
  switched_on.packing = Packing::always;
  EXPECT_GT(plan_teams(request, light, switched_on).teams_per_block, 1);
}

TEST(Planner, AGridStaysWithinTheThreadsThatAnAxisCanHave) {
  DeviceLimits device = h100;
  device.threads_per_axis = 0xFFFF'FFFF;
  TeamRequest request = fixed(1 << 30, 4);
  request.vector_length = 32;
  EXPECT_EQ(plan_teams(request, light, device).blocks, (1 << 27) - 1);
}

TEST(Planner, ResidentTeamsCountsSharedMemoryInTheDevicesSteps) {
  // A V100: five blocks would have 19,660 bytes each, but can take only 76 steps of 256.
  DeviceLimits device = h100;
  device.shared_per_block = device.shared_per_multiprocessor = 98'304;
  device.reserved_shared_per_block = 0;
  device.shared_step = 256;
  EXPECT_EQ(most_scratch(fixed(1, 128), light, device, 0, &ScratchRequest::per_team, 5),
            76U * 256 - least_workspace_bytes);
}

TEST(Planner, ADesiredOccupancyTakesTheLeastSharedMemoryThatKeepsOneMoreBlockOut) {
  // Half of 2048 threads is 4 blocks of 256. Five blocks of 45,696 + 1024 bytes exceed 233,472.
  EXPECT_EQ(shared_bytes_for_occupancy(50, 256, 0, light, h100), 45'696U);
  EXPECT_EQ(shared_bytes_for_occupancy(0, 256, 0, light, h100), 115'840U);
  EXPECT_EQ(shared_bytes_for_occupancy(100, 256, 64, light, h100), 64U);
  EXPECT_EQ(shared_bytes_for_occupancy(50, 256, 60'000, light, h100), 60'000U);
  EXPECT_EQ(shared_bytes_for_occupancy(50, 256, 0, {.registers = 128}, h100), 0U);
}

TEST(Planner, NamesWhatLimitsResidentTeams) {
  const auto expect = [](const LaunchPlan& plan, int teams, OccupancyLimit cause) {
    EXPECT_EQ(plan.resident_teams, teams);
    EXPECT_EQ(plan.limited_by, cause);
  };
  expect(plan_teams(fixed(1000, 256), light, h100), 8, OccupancyLimit::threads);
  expect(plan_teams(fixed(1000, 16), light, h100), 32, OccupancyLimit::blocks);
  // 128 registers x 256 threads is half the register file.
  expect(plan_teams(fixed(1000, 256), {.registers = 128}, h100), 2, OccupancyLimit::registers);
  TeamRequest request = fixed(1000, 256);
  request.scratch[0].per_team = 70'000;
  expect(plan_teams(request, light, h100), 3, OccupancyLimit::scratch);
}

TEST(Planner, AutoStaysWideWhenAllScratchIsTaken) {
  TeamRequest request = automatic(10'000);
  request.scratch[0].per_team = most_scratch(request, light, h100, 0, &ScratchRequest::per_team, 0);
  EXPECT_EQ(request.scratch[0].per_team, 232'448 - 1024);
  EXPECT_EQ(plan_teams(request, light, h100).team_size, 1024);
}

TEST(Planner, Level1GoesOnChipWhereHalfTheThreadsStayResident) {
  TeamRequest request = fixed(1000, 256);
  request.scratch[1].per_team = 20'000;
  EXPECT_TRUE(plan_teams(request, light, h100).level1_on_chip);

  request.scratch[1].per_team = 55'000;
  EXPECT_EQ(plan_teams(request, light, h100).resident_teams, 4);
  request.scratch[1].per_team = 60'000;
  EXPECT_FALSE(plan_teams(request, light, h100).level1_on_chip);

  request.scratch[1].per_team = 1 << 20;
  request.league_size = 1 << 20;
  const LaunchPlan plan = plan_teams(request, light, h100);
  EXPECT_FALSE(plan.level1_on_chip);
  EXPECT_EQ(plan.level1_total_bytes, std::size_t{2} * 8 * 132 << 20);
}

TeamRequest hinted(TeamRequest request, int length, bool auto_lanes = false) {
  request.work_hint = length;
  request.auto_vector_length = auto_lanes;
  return request;
}

TEST(Planner, AHintAllowsTeamsNarrowerThanAWarpAndNoneWiderThanTheLoop) {
  const LaunchPlan narrow = plan_teams(hinted(automatic(1 << 20), 24), light, h100);
  EXPECT_LT(narrow.team_size, 32);
  EXPECT_EQ(narrow.team_size * narrow.teams_per_block, 256);
  EXPECT_EQ(plan_teams(hinted(automatic(96), 100), light, h100).team_size, 128);

  TeamRequest alone = hinted(automatic(1 << 20), 8);
  alone.one_team_per_block = true;
  EXPECT_EQ(plan_teams(alone, light, h100).team_size, 32);
}

TEST(Planner, AHintWidensAHostsTeamsOnlyForFewLongLoops) {
  constexpr DeviceLimits host{.threads_per_block = 16, .threads_per_multiprocessor = 16};
  const auto size = [&](int league, int hint) {
    return plan_teams(hinted(automatic(league), hint), {}, host).team_size;
  };
  EXPECT_EQ(size(2, 1'000'000), 8);
  EXPECT_EQ(size(2, 0), 1);
  EXPECT_EQ(size(2, 100), 1);
  EXPECT_EQ(size(1000, 1'000'000), 1);
  // Here the hint is for the vector loops, which a host's threads do not share.
  EXPECT_EQ(plan_teams(hinted(automatic(2), 1'000'000, true), {}, host).team_size, 1);
}

TEST(Planner, AnAutoVectorLengthFollowsTheHintAndFitsTheTeam) {
  const auto lanes = [](const TeamRequest& request, int hint) {
    return plan_teams(hinted(request, hint, true), light, h100).vector_length;
  };
  EXPECT_EQ(lanes(automatic(1 << 20), 0), 8);
  EXPECT_EQ(lanes(automatic(1 << 20), 7), 2);
  EXPECT_EQ(lanes(automatic(1 << 20), 500), 32);
  EXPECT_EQ(lanes(fixed(1 << 20, 1), 0), 32);
  EXPECT_EQ(lanes(fixed(1 << 20, 512), 500), 2);
}

TEST(Planner, AFlatKernelsBlockFollowsItsRegistersItsLengthAndTheDevice) {
  const auto threads = [](std::uint64_t items, int registers, const DeviceLimits& device = h100) {
    return plan_grid(items, {.registers = registers}, device).threads;
  };
  EXPECT_EQ(threads(1 << 26, 32), 256);
  // 168 registers leave room for 384 threads, of which blocks of 256 would waste a third.
  EXPECT_EQ(threads(1 << 26, 168), 128);
  EXPECT_EQ(threads(10'000, 32), 128);
  DeviceLimits larger = h100;
  larger.threads_per_multiprocessor = 4096;
  EXPECT_EQ(threads(1 << 26, 16, larger), 512);
}

TEST(Planner, AFlatKernelsArraysAreOnChipWhileFourWarpsFit) {
  const auto grid = [](std::size_t bytes) {
    return plan_grid(1 << 26, {.registers = 32, .array_bytes = bytes, .reduces = true}, h100);
  };
  EXPECT_EQ(grid(88).array_bytes, 256U * 88);
  constexpr std::size_t most = (h100.shared_per_block - least_workspace_bytes) / 128;
  EXPECT_EQ(grid(most).threads, 128);
  EXPECT_EQ(grid(most).array_bytes, 128 * most);
  EXPECT_EQ(grid(most + 1).array_bytes, 0U);
}

TEST(Planner, ALongForGivesEachThreadSeveralIterationsAndCoversThemAll) {
  EXPECT_EQ(iterations_per_thread(1 << 22, h100), 1U);
  EXPECT_EQ(iterations_per_thread(1 << 26, h100), 4U);
  for (const std::uint64_t length : {std::uint64_t{1}, std::uint64_t{9'000'001},
                                     std::uint64_t{1} << 33, std::uint64_t{INT64_MAX}}) {
    const std::uint64_t each = iterations_per_thread(length, h100);
    const GridPlan grid = plan_grid(divide_up(length, each), light, h100);
    EXPECT_EQ(divide_up(length, each * grid.threads), static_cast<std::uint64_t>(grid.blocks));
  }
}

TEST(Planner, ARequestThatOverflowsIsRefused) {
  TeamRequest request = fixed(1, 256);
  request.scratch[1].per_thread = std::size_t{1} << 56;
  EXPECT_EQ(plan_teams(request, light, h100).refusal, Refusal::level1);
  request.scratch[0] = {SIZE_MAX, 1};
  EXPECT_EQ(plan_teams(request, light, h100).refusal, Refusal::level0);
}

TEST(Planner, BlamesRegistersOrLaunchBoundsForATeamThatIsTooWide) {
  const LaunchPlan by_registers =
      plan_teams(fixed(1, 512), {.registers = 200, .max_threads = 256}, h100);
  EXPECT_THAT(to_string(by_registers), testing::AllOf(testing::HasSubstr("limit of 256"),
                                                      testing::HasSubstr("200 registers")));
  EXPECT_EQ(plan_teams(fixed(1, 1024), {.max_threads = 512, .launch_bound = 512}, h100).refusal,
            Refusal::launch_bounds);
}

TEST(Planner, MaximaAreTightAndPlansStayWithinRandomDevices) {
  std::mt19937 random(7);
  const auto pick = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 300; ++trial) {
    SCOPED_TRACE(trial);
    DeviceLimits device = h100;
    device.warp_size = 32 << pick(0, 1);
    device.multiprocessors = pick(1, 300);
    device.threads_per_multiprocessor = 512 * pick(2, 4);
    device.memory_bytes = pick(1, 200) * (std::size_t{1} << 30);
    device.shared_per_block = pick(16, 256) * std::size_t{1024};
    device.reserved_shared_per_block = pick(0, 1) * std::size_t{1024};
    device.shared_per_multiprocessor = device.shared_per_block + device.reserved_shared_per_block;
    const KernelFacts kernel{.registers = pick(16, 255),
                             .warp_team_registers = pick(16, 255),
                             .max_threads = pick(4, 16) * 64,
                             .static_bytes = pick(0, 1) * pick(1, 200) * std::size_t{16},
                             .value_bytes = static_cast<std::size_t>(pick(0, 300)),
                             .array_bytes = pick(0, 1) * pick(1, 100) * std::size_t{4},
                             .reduces = pick(0, 1) == 1};
    const std::int64_t league = pick(1, 1 << pick(0, 22));
    TeamRequest request = pick(0, 1) == 0 ? automatic(league) : fixed(league, pick(1, 32));
    request.vector_length = 1 << pick(0, 3);
    request.auto_vector_length = pick(0, 3) == 0;
    request.may_differ_from_kokkos = trial % 2 == 0;
    request.work_hint = pick(0, 1) * pick(1, 1 << pick(0, 12));
    request.scratch[0].per_thread = pick(0, 100);
    request.scratch[1].per_team = pick(0, 1) * pick(1, 50'000);

    const std::size_t most = most_scratch(request, kernel, device, 0, &ScratchRequest::per_team, 0);
    request.scratch[0].per_team = most + 1;
    EXPECT_EQ(plan_teams(request, kernel, device).refusal, Refusal::level0);
    request.scratch[0].per_team = most;
    const LaunchPlan full = plan_teams(request, kernel, device);
    ASSERT_TRUE(full.fits());
    EXPECT_EQ(kernel.static_bytes + full.dynamic_bytes, device.shared_per_block);

    for (const int level : {0, 1}) {
      TeamRequest each = request;
      each.scratch[0].per_team = pick(0, 4000);
      const bool is_fixed = !each.auto_team_size && !each.auto_vector_length;
      const int resident = level == 0 && is_fixed ? pick(0, 3) : 0;
      const auto launches_with = [&](std::size_t bytes) {
        each.scratch[level].per_thread = bytes;
        const LaunchPlan planned = plan_teams(each, kernel, device);
        return planned.fits() && planned.resident_teams >= resident;
      };
      const std::size_t for_a_thread =
          most_scratch(each, kernel, device, level, &ScratchRequest::per_thread, resident);
      EXPECT_TRUE(launches_with(for_a_thread) || for_a_thread == 0);
      EXPECT_FALSE(launches_with(for_a_thread + 1));
    }

    request.scratch[0].per_team = pick(0, static_cast<int>(most)) >> pick(0, 8);
    const LaunchPlan plan = plan_teams(request, kernel, device);
    ASSERT_TRUE(plan.fits());
    EXPECT_LE(kernel.static_bytes + plan.dynamic_bytes, device.shared_per_block);
    EXPECT_LE(plan.team_size * plan.vector_length * plan.teams_per_block, kernel.max_threads);
    EXPECT_GE(plan.blocks, 1);
    EXPECT_LT((plan.blocks - std::int64_t{1}) * plan.teams_per_block, league);

    request.auto_team_size = false;
    request.team_size = most_team_size(request, kernel, device);
    EXPECT_TRUE(plan_teams(request, kernel, device).fits());
    ++request.team_size;
    EXPECT_FALSE(plan_teams(request, kernel, device).fits());
  }
}

constexpr KernelFacts native{
    .registers = 32, .warp_team_registers = 32, .static_bytes = 3008, .is_native = true};

NativeRequest native_request(const NativeShape& shape, std::size_t shared_bytes = 0) {
  NativeRequest request;
  request.shape = shape;
  request.shared_bytes = shared_bytes;
  return request;
}

TEST(NativePlanner, AKernelHasAllThatItsStaticMemoryLeaves) {
  const NativeShape shape{{10, 1, 1}, {16, 16, 1}};
  EXPECT_EQ(most_shared(native_request(shape), native, h100, 0), 232'448U - 3008);
  EXPECT_EQ(most_shared(native_request(shape), native, h100, 2), 233'472U / 2 - 1024 - 3008);
  EXPECT_EQ(plan_native(native_request(shape, 229'440), native, h100).dynamic_bytes, 229'440U);
  EXPECT_THAT(to_string(plan_native(native_request(shape, 229'441), native, h100)),
              testing::ContainsRegex("229441 bytes.*limit is 229440.*232448.*3008"));
}

TEST(NativePlanner, AutoNeverPacksAndKeepsTheGrid) {
  NativeRequest request = native_request({{1 << 20, 1 << 15, 2}});
  request.auto_block = true;
  KernelFacts kernel = native;
  kernel.static_bytes = 0;
  const LaunchPlan plan = plan_native(request, kernel, h100);
  EXPECT_TRUE(plan.fits());
  EXPECT_EQ(plan.teams_per_block, 1);
  EXPECT_EQ(plan.league_size, std::int64_t{1} << 36);
  // 32 blocks of one warp would leave half of the 2048 threads unused.
  EXPECT_THAT(plan.native.block, testing::ElementsAre(64, 1, 1));
}

TEST(NativePlanner, EachExtentIsChecked) {
  const auto refusal = [](const NativeShape& shape) {
    return plan_native(native_request(shape), native, h100).refusal;
  };
  EXPECT_EQ(refusal({{2'147'483'647, 65'535, 65'535}, {4, 4, 64}}), Refusal::none);
  EXPECT_EQ(refusal({{2'147'483'648, 1, 1}, {1, 1, 1}}), Refusal::grid_extent);
  EXPECT_EQ(refusal({{1, 1, 65'536}, {1, 1, 1}}), Refusal::grid_extent);
  EXPECT_EQ(refusal({{-1, -1, 1}, {1, 1, 1}}), Refusal::grid_extent);
  EXPECT_EQ(refusal({{1, 1, 1}, {1, 1, 65}}), Refusal::block_extent);
  EXPECT_EQ(refusal({{1, 1, 1}, {1, 0, 1}}), Refusal::block_extent);
  EXPECT_EQ(refusal({{1, 1, 1}, {33, 32, 1}}), Refusal::device_threads);
  EXPECT_EQ(most_shared(native_request({{1, 1, 1}, {1, 1, 65}}), native, h100, 0), 0U);
}

TEST(NativePlanner, SomeDevicesCountAnAxisInThreads) {
  DeviceLimits device = h100;
  device.threads_per_axis = 0xFFFF'FFFF;
  NativeRequest request = native_request({{(1 << 24) - 1, 1, 1}, {256, 1, 1}});
  EXPECT_TRUE(plan_native(request, native, device).fits());
  ++request.shape.grid[0];
  EXPECT_THAT(to_string(plan_native(request, native, device)),
              testing::HasSubstr("x extent must be from 0 to 16777215"));
}

TEST(NativePlanner, EveryBlockHasItsOwnLevel1) {
  NativeRequest request = native_request({{40, 1024, 1}, {256, 1, 1}});
  request.buffers.add({.options = {.name = "big"}, .level = 1, .bytes = 1 << 20});
  const LaunchPlan plan = plan_native(request, native, h100);
  EXPECT_TRUE(plan.fits());
  EXPECT_EQ(plan.level1_total_bytes, std::size_t{40} << 30);
  ++request.shape.grid[0];
  EXPECT_THAT(to_string(plan_native(request, native, h100)),
              testing::ContainsRegex("big.*each of 41984 blocks.*smaller grid"));
}

}  // namespace plan_test
}  // namespace cohort::detail
