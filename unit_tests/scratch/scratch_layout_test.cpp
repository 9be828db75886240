// Typed scratch layouts: where buffers go, and what kernels get.
#include "support.hpp"

#include <cohort/core/complex.hpp>

#include <random>

namespace cohort::test {
namespace scratch_layout_test {

struct alignas(64) Wide {
  int value;
};

template <class T>
COHORT_FUNCTION bool is_aligned(const T* pointer, std::size_t alignment = alignof(T)) {
  return reinterpret_cast<std::uintptr_t>(pointer) % alignment == 0;
}

/// Fills every buffer, and reads them all back after collectives.
struct MixedBuffers {
  Checks checks;
  ScratchBuffer<char*> chars;
  ScratchBuffer<short**, LayoutRight> shorts;
  ScratchBuffer<float*, AtLevel0> floats;
  ScratchBuffer<double* [3]> own_doubles;
  ScratchBuffer<complex<double>*> complexes;
  ScratchBuffer<Wide*> own_wides;
  ScratchBuffer<int**, Interleaved> own_ints;

  MixedBuffers(ScratchLayout& layout, int level)
      : chars(layout.per_team<char*>(level, 37)),
        shorts(layout.aligned(32).per_team<short**, LayoutRight>(level, 5, 7)),
        floats(layout.per_team<float*>(0, 11)),
        own_doubles(layout.per_thread<double* [3]>(level, 1)),
        complexes(layout.per_team<complex<double>*>(level, 13)),
        own_wides(layout.per_thread<Wide*>(1, 3)),
        own_ints(layout.per_thread<int**, Interleaved>(level, 1, 3)) {}

  COHORT_FUNCTION void operator()(const Member& team) const {
    const int salt = team.league_rank() % 50;
    const int own = 1000 * team.team_rank() + salt;
    const ScratchView<char*> carved(team.team_scratch(0), 5);
    for (int pass = 0; pass < 2; ++pass) {
      const auto put_or_check = [&](auto& element, int value) {
        using Element = std::remove_reference_t<decltype(element)>;
        if (pass == 0) element = static_cast<Element>(value);
        if (pass == 1) checks.that(element == static_cast<Element>(value) && is_aligned(&element));
      };
      parallel_for(TeamVectorRange(team, 37), [&](int i) {
        put_or_check(chars(team)(i), salt + i);
        if (i < 35) put_or_check(shorts(team)(i / 7, i % 7), salt + 100 + i);
        if (i < 11) put_or_check(floats(team)(i), salt + 200 + i);
        if (i < 13) put_or_check(complexes(team)(i), salt + 300 + i);
        if (i < 5) put_or_check(carved(i), salt + 60 + i);
      });
      parallel_for(ThreadVectorRange(team, 3), [&](int i) {
        put_or_check(own_doubles(team)(0, i), own + i);
        put_or_check(own_wides(team)(i).value, own + 100 + i);
        put_or_check(own_ints(team)(0, i), own + 200 + i);
      });
      int count = 1;
      team.team_reduce(Sum<int>(count));
      team.team_barrier();
    }
    checks.that(is_aligned(shorts(team).data(), 32) && is_aligned(own_wides(team).data()));
    checks.equal(&shorts(team)(1, 0) - &shorts(team)(0, 0), 7);
    checks.equal(&own_ints(team)(0, 1) - &own_ints(team)(0, 0), team.team_size());
    int* first = own_ints(team).data();
    team.team_broadcast(first, 0);
    checks.equal(own_ints(team).data() - first, team.team_rank());
  }
};

TEST(ScratchLayout, BuffersOfMixedTypesKeepWhatIsWrittenBesideCarvedScratch) {
  for (const int level : {0, 1, prefer_level0}) {
    ScratchLayout layout;
    const MixedBuffers kernel(layout, level);
    const auto run = [&](Teams policy) {
      parallel_for(policy.set_scratch(layout).set_scratch_size(0, PerTeam(5)), kernel);
      return kernel.checks.passed();
    };
    for (const Shape& shape : shapes_for(kernel, ParallelForTag())) {
      EXPECT_TRUE(run(shape.policy(2))) << shape << ", level " << level;
    }
    EXPECT_TRUE(run(packed_teams(1))) << "level " << level;
  }
}

TEST(ScratchLayout, OrderingByAlignmentLeavesNoPadding) {
  ScratchLayout layout;
  layout.per_team<char*>(0, 3);
  layout.per_team<double*>(0, 5);
  layout.per_team<short*>(0, 7);
  layout.per_thread<float*>(0, 3);
  layout.per_team<int>(1);
  EXPECT_EQ(layout.bytes(0, 10), 3 + 40 + 14 + 10 * 12);
  EXPECT_EQ(layout.bytes(1), 4);
}

KERNEL_TEST(ScratchLayout, PhasesShareBytesAndEnteringOneWaitsForTheTeam) {
  constexpr int n = 1000;
  ScratchLayout layout;
  const auto kept = layout.per_team<double*>(0, 2);
  const ScratchPhase load = layout.phase("load");
  const ScratchPhase store = layout.phase("store");
  const auto doubles = layout.in(load).per_team<double*>(0, n);
  const auto ints = layout.in(store).per_team<int*>(0, n);
  layout.in(layout.phase("store")).per_team<char*>(0, n);
  EXPECT_EQ(layout.bytes(0), 16 + 8 * n);

  const Checks checks;
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    single(PerTeam(team), [&] { kept(team)(1) = 7; });
    parallel_for(TeamVectorRange(team, n), [&](int i) { doubles(team)(i) = i; });
    team.team_barrier();
    parallel_for(TeamVectorRange(team, n),
                 [&](int i) { checks.that(doubles(team)(n - 1 - i) == n - 1 - i); });
    store.enter(team);
    parallel_for(TeamVectorRange(team, n), [&](int i) { ints(team)(i) = -i; });
    checks.that(kept(team)(1) == 7);
    checks.that(static_cast<void*>(ints(team).data()) == doubles(team).data());
  };
  for (const Shape& shape : shapes_for(kernel, ParallelForTag())) {
    parallel_for(shape.policy(2).set_scratch(layout), kernel);
    EXPECT_TRUE(checks.passed()) << shape;
  }
}

struct FillBytes {
  Checks checks;
  ScratchBuffer<char*> bytes;

  COHORT_FUNCTION void operator()(const Member& team) const {
    const auto view = bytes(team);
    const auto all = TeamVectorRange(team, view.extent_int(0));
    parallel_for(all, [&](int i) { view(i) = static_cast<char>(mix(i)); });
    int wrong = 0;
    parallel_reduce(
        all, [&](int i, int& sum) { sum += view(i) != static_cast<char>(mix(i)); }, wrong);
    checks.equal(wrong, 0);
  }
};

TEST(ScratchLayout, ABufferThatPrefersLevel0MovesOnlyWhenItDoesNotFit) {
  Teams policy = teams_of(2, 64, FillBytes{}, ParallelForTag());
  const std::size_t most = policy.team_scratch_max(0, FillBytes{}, ParallelForTag());
  for (const int over : {0, 1}) {
    ScratchLayout layout;
    layout.per_team<double*>(0, 4);
    const FillBytes kernel{{}, layout.per_team<char*>(prefer_level0, most - 32 + over)};
    EXPECT_EQ(plan(policy.set_scratch(layout), kernel, ParallelForTag()).buffer(1).level, over);
    parallel_for(policy, kernel);
    EXPECT_TRUE(kernel.checks.passed());
  }
}

TEST(ScratchLayout, ThePlanAndARefusalNameTheBuffers) {
  ScratchLayout layout;
  const FillBytes kernel{{}, layout.named("flags %s").per_team<char*>(0, 100)};
  layout.named("tile").in(layout.phase("load")).per_team<double**>(0, 300, 200);
  const Teams policy = Teams(1, 1).set_scratch(layout);
  const auto names_them =
      testing::AllOf(testing::HasSubstr("\"flags %s\" of 100 bytes"),
                     testing::HasSubstr("\"tile\" of 480000 bytes in \"load\""));
  EXPECT_THAT(to_string(plan(policy, kernel, ParallelForTag())), names_them);
  EXPECT_THAT([&] { parallel_for("too big", policy, kernel); },
              testing::ThrowsMessage<Error>(names_them));
  EXPECT_TRUE(kernel.checks.none_ran());
}

TEST(ScratchLayout, ABadBufferIsRefusedAndLeavesTheLayoutAsItWas) {
  ScratchLayout layout;
  ScratchLayout other;
  EXPECT_THAT([&] { layout.per_team<int*>(2, 1); }, throws_error_with("level 2"));
  EXPECT_THAT([&] { layout.named("x").per_team<int*>(0, -1); },
              throws_error_with("\"x\"", "negative"));
  EXPECT_THAT(([&] { layout.per_team<int**>(0, 0, -1); }), throws_error_with("negative"));
  EXPECT_THAT([&] { layout.aligned(24).per_team<int*>(0, 1); },
              throws_error_with("24", "power of two"));
  EXPECT_THAT([&] { layout.in(other.phase()).per_team<int*>(0, 1); },
              throws_error_with("another layout"));
  for (int i = 0; i < 32; ++i) layout.per_team<int*>(0, 1);
  EXPECT_THAT([&] { layout.per_team<int*>(0, 1); }, throws_error_with("at most 32"));
  EXPECT_EQ(layout.bytes(0), 32 * sizeof(int));
}

TEST(ScratchLayoutDeathTest, AKernelStopsAtABufferThatItsLaunchLacks) {
  ScratchLayout layout;
  const Teams too_early = Teams(1, 1).set_scratch(layout);
  const FillBytes kernel{{}, layout.per_team<char*>(0, 8)};
  ScratchLayout other;
  other.per_team<char*>(0, 8);
  for (const Teams& policy : {Teams(1, 1), too_early, Teams(1, 1).set_scratch(other)}) {
    expect_to_stop([&] { parallel_for(policy, kernel); }, "set_scratch");
  }
}

/// Records where each thread finds each buffer, from the start of its level's pool.
struct Locate {
  ScratchBuffer<char*> buffers[32];
  int count = 0;
  View<std::int64_t** [3]> found;

  COHORT_FUNCTION void operator()(const Member& team) const {
    for (int b = 0; b < count; ++b) {
      const auto address = reinterpret_cast<std::int64_t>(buffers[b](team).data());
      for (const int level : {0, 1}) {
        found(b, team.team_rank(), level) =
            address - reinterpret_cast<std::int64_t>(team.team_scratch(level).get_shmem(0));
      }
      found(b, team.team_rank(), 2) = address;
    }
  }
};

TEST(ScratchLayout, RandomLiveBuffersNeverOverlapAreAlignedAndStayInsideTheTotal) {
  struct Wanted {
    int bytes, alignment, phase;
    bool per_thread;
  };
  struct Run {
    std::int64_t begin, end;
    int level, phase;
  };
  std::mt19937 random(11);
  const auto pick = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 100; ++trial) {
    SCOPED_TRACE(trial);
    ScratchLayout layout;
    const ScratchPhase phases[] = {{}, layout.phase(), layout.phase(), layout.phase()};
    Locate kernel{{}, pick(1, 32), View<std::int64_t** [3]>("found", 32, 4)};
    std::vector<Wanted> wanted;
    for (int b = 0; b < kernel.count; ++b) {
      const int level = pick(0, 2) == 2 ? prefer_level0 : pick(0, 1);
      const Wanted w{pick(1, level == 0 ? 200 : 40'000), 1 << pick(0, 8), pick(0, 3),
                     pick(0, 1) == 1};
      auto maker = layout.aligned(w.alignment).in(phases[w.phase]);
      kernel.buffers[b] = w.per_thread ? maker.per_thread<char*>(level, w.bytes)
                                       : maker.per_team<char*>(level, w.bytes);
      wanted.push_back(w);
    }
    const int carved = pick(1, 99);
    Teams policy = teams_of(1, pick(1, 4), kernel, ParallelForTag());
    policy.set_scratch(layout).set_scratch_size(0, PerTeam(carved));
    const LaunchPlan planned = plan(policy, kernel, ParallelForTag());
    parallel_for(policy, kernel);
    const auto found = create_mirror_view_and_copy(HostSpace(), kernel.found);

    std::vector<Run> runs{{0, carved, 0, 0}};
    for (int b = 0; b < kernel.count; ++b) {
      const int level = planned.buffer(b).level;
      for (int thread = 0; thread < (wanted[b].per_thread ? planned.team_size : 1); ++thread) {
        const Run run{found(b, thread, level), found(b, thread, level) + wanted[b].bytes, level,
                      wanted[b].phase};
        EXPECT_EQ(found(b, thread, 2) % wanted[b].alignment, 0);
        EXPECT_GE(run.begin, 0);
        EXPECT_LE(run.end, planned.pool_bytes[level]);
        for (const Run& other : runs) {
          const bool live_together = run.phase == 0 || other.phase == 0 || run.phase == other.phase;
          EXPECT_FALSE(live_together && run.level == other.level && run.begin < other.end &&
                       other.begin < run.end);
        }
        runs.push_back(run);
      }
    }
  }
}

}  // namespace scratch_layout_test
}  // namespace cohort::test
