// Planted races in scratch, and right kernels that look like them. The suites' names have them run
// in every order of the threads.
#include "support.hpp"

#include <functional>

namespace cohort::test {
namespace race_test {

using Slots = ScratchView<int*>;
/// One kernel serves every case, which keeps the file quick to compile.
using Case = std::function<void(const Member&, const Slots&)>;
constexpr int slot_count = 256;

void run(Teams policy, const Case& body) {
  parallel_for("racy", policy, [&body](const Member& team) {
    body(team, Slots(team.team_scratch(0), slot_count));
  });
  fence();
}

Teams teams(int size, int lanes = 1, int league = 2) {
  return Teams(league, size, lanes).set_scratch_size(0, PerTeam(4096));
}

template <class... Parts>
void expect_race(const Teams& policy, const Case& body, const Parts&... parts) {
  const std::function<void()> launch = [&] { run(policy, body); };
  const std::vector<std::string> wanted{"\"racy\"", "race in scratch", parts...};
  std::string message;
  try {
    launch();
  } catch (const Error& error) {
    message = error.what();
  }
  for (const std::string& part : wanted) EXPECT_THAT(message, testing::HasSubstr(part));
}

/// Keeps a read from being optimised away.
void use(int value) {
  static volatile int sink = 0;
  sink = value;
  static_cast<void>(sink);
}

void zero(const Member& team, const Slots& slots) {
  if (team.team_rank() == 0) std::fill_n(slots.data(), slot_count, 0);
  team.team_barrier();
}

TEST(ScratchRace, AnyTwoThreadsThatWriteOrReadWhatTheOtherWritesAreNamed) {
  for (const auto& pair : {std::pair(3, 4), {4, 3}, {5, 70}, {70, 5}, {127, 9}}) {
    const int writer = pair.first;
    const int other = pair.second;
    const auto name = [](int rank) { return "thread " + std::to_string(rank); };
    expect_race(
        teams(128),
        [=](const Member& team, const Slots& slots) {
          if (team.league_rank() == 1 && team.team_rank() == writer) slots(7) = 1;
          if (team.league_rank() == 1 && team.team_rank() == other) use(slots(7));
        },
        "team 1", name(writer), name(other), "wrote", " read ", "byte 28 of level 0");
    expect_race(
        teams(128),
        [=](const Member& team, const Slots& slots) {
          if (team.team_rank() == writer || team.team_rank() == other) slots(7) = team.team_rank();
        },
        name(writer), name(other), "it wrote", "wrote it");
  }
}

TEST(ScratchRace, AWriteAfterReadsNeedsItsOwnBarrier) {
  expect_race(teams(128), [](const Member& team, const Slots& slots) {
    zero(team, slots);
    use(slots(0));
    if (team.team_rank() == 127) slots(0) = 1;
  });
}

TEST(ScratchRace, ItIsFoundInAKernelThatUsesUpItsInput) {
  int steps_left = 3;
  expect_race(teams(64, 1, 1), [&steps_left](const Member& team, const Slots& slots) {
    while (steps_left > 0) {
      slots(team.team_rank()) = steps_left;
      use(slots(63 - team.team_rank()));
      team.team_barrier();
      if (team.team_rank() == 0) --steps_left;
      team.team_barrier();
    }
  });
}

TEST(ScratchRace, TheBarrierOfAThreadsLanesOrdersOnlyThem) {
  const auto reading = [](int shift) {
    return [=](const Member& team, const Slots& slots) {
      parallel_for(ThreadVectorRange(team, 4), [&](int i) { slots(4 * team.team_rank() + i) = i; });
      use(slots(4 * ((team.team_rank() + shift) % team.team_size()) + 3));
    };
  };
  EXPECT_NO_THROW(run(teams(8, 4), reading(0)));
  expect_race(teams(8, 4), reading(1), "lane 3");
}

TEST(ScratchRace, WritesThroughPointersAreSeenAtBothLevels) {
  for (const int level : {0, 1}) {
    expect_race(
        teams(64).set_scratch_size(1, PerTeam(1 << 20)),
        [=](const Member& team, const Slots& /*slots*/) {
          *static_cast<int*>(team.team_scratch(level).get_shmem(4)) = team.team_rank();
        },
        level == 0 ? "level 0 (part of allocation 2)" : "level 1 (part of allocation 1)");
  }
}

TEST(ScratchRace, ItIsFoundFarIntoALargePoolAndInPackedTeams) {
  expect_race(
      teams(64).set_scratch_size(0, PerTeam(60000)),
      [](const Member& team, const Slots& /*slots*/) {
        const Slots many(team.team_scratch(0), 14000);
        if (team.team_rank() == 1) many(13999) = 1;
        if (team.team_rank() == 2) use(many(13999));
      },
      "thread 1", "thread 2");
  expect_race(
      packed_teams(1),
      [](const Member& team, const Slots& slots) {
        if (team.league_rank() == 1) slots(0) = team.team_rank();
      },
      "team 1");
}

TEST(ScratchRace, ALayoutsBufferIsNamed) {
  ScratchLayout layout;
  const auto before = layout.named("before").per_team<int*>(0, 64);
  const auto tile = layout.named("tile %s").per_team<int*>(0, 64);
  expect_race(
      teams(64).set_scratch(layout),
      [=](const Member& team, const Slots& /*slots*/) {
        before(team)(team.team_rank()) = 1;
        tile(team)(team.team_rank()) = 1;
        use(tile(team)(63 - team.team_rank()));
      },
      "(part of the buffer \"tile %s\")");
}

TEST(ScratchRace, AtomicsRaceOnlyWithPlainAccesses) {
  const auto counting = [](bool before, bool after) {
    return [=](const Member& team, const Slots& slots) {
      if (team.team_rank() == 0) slots(0) = 0;
      if (before) team.team_barrier();
      atomic_add(&slots(0), 1);
      use(atomic_load(&slots(0)));
      if (after) team.team_barrier();
      if (team.team_rank() == 127) use(slots(0));
    };
  };
  EXPECT_NO_THROW(run(teams(128), counting(true, true)));
  expect_race(teams(128), counting(false, true), "an atomic on", "wrote");
  expect_race(teams(128), counting(true, false), "an atomic on", " read ");
}

struct Pair {
  int first, second;
};

TEST(ScratchRace, MembersOfOneElementAreApart) {
  const auto reading = [](int Pair::* member) {
    return [=](const Member& team, const Slots& /*slots*/) {
      const ScratchView<Pair*> pairs(team.team_scratch(0), 1);
      if (team.team_rank() == 1) pairs(0).first = 1;
      if (team.team_rank() == 2 && member == &Pair::first) use(pairs(0).first);
      if (team.team_rank() == 2 && member == &Pair::second) use(pairs(0).second);
    };
  };
  EXPECT_NO_THROW(run(teams(64), reading(&Pair::second)));
  expect_race(teams(64), reading(&Pair::first));
}

/// Its one expression both reads and writes.
[[gnu::noinline]] int& element(const Slots& slots, int i) { return slots(i); }

struct Counts {
  int of[128];
};

TEST(ScratchRace, RightKernelsThatLookLikeRacesAreNotReported) {
  const std::pair<const char*, Case> cases[] = {
      {"taking an address",
       [](const Member& team, const Slots& slots) {
         int* const start = &slots(0);
         single(PerThread(team), [&] { start[team.team_rank()] = team.team_rank(); });
         team.team_barrier();
         use(start[0]);
       }},
      {"all writing one value, and reading it",
       [](const Member& /*team*/, const Slots& slots) {
         slots(0) = 5;
         use(slots(0));
       }},
      {"one value through a pointer, and reading it",
       [](const Member& team, const Slots& slots) {
         std::fill_n(slots.data() + 2 * team.team_rank(), 2, team.team_rank());
         use(slots(2 * team.team_rank() + 1));
       }},
      {"one value through an accessor",
       [](const Member& team, const Slots& slots) {
         element(slots, 0) = 5;
         team.team_barrier();
         use(element(slots, 0));
       }},
      {"an array in one element",
       [](const Member& team, const Slots& /*slots*/) {
         const ScratchView<Counts*> counts(team.team_scratch(0), 1);
         const int rank = team.team_rank();
         for (int step = 0; step < 2; ++step) {
           if ((rank + step) % 2 == 0) counts(0).of[rank] = step;
           if ((rank + step) % 2 == 1) use(counts(0).of[rank]);
           team.team_barrier();
         }
       }},
      {"lanes that read what a vector loop or a single then changes",
       [](const Member& team, const Slots& slots) {
         zero(team, slots);
         const int own = 2 * team.team_rank();
         const int pivot = slots(own) + 1;
         parallel_for(ThreadVectorRange(team, 2), [&](int i) { slots(own + i) += pivot; });
         const int count = slots(own + 1);
         single(PerThread(team), [&] { slots(own + 1) = count + 1; });
         EXPECT_EQ(slots(own + 1), 2);
       }},
      {"a result in scratch",
       [](const Member& team, const Slots& slots) {
         parallel_reduce(TeamThreadRange(team, 100), [](int i, int& sum) { sum += i; }, slots(0));
         use(slots(0));
       }},
      {"looking before an atomic",
       [](const Member& team, const Slots& slots) {
         zero(team, slots);
         const int value = team.team_rank() % 7;
         if (value > slots(0)) atomic_max(&slots(0), value);
       }},
      {"an atomic on a member",
       [](const Member& team, const Slots& slots) {
         zero(team, slots);
         atomic_inc(&ScratchView<Pair*>(reinterpret_cast<Pair*>(slots.data()), 1)(0).second);
       }},
      {"a lock",
       [](const Member& team, const Slots& slots) {
         zero(team, slots);
         while (atomic_exchange(&slots(0), 1) != 0) {
         }
         load_fence();
         slots(1) += 1;
         store_fence();
         atomic_store(&slots(0), 0);
       }},
      {"a writer that returns",
       [](const Member& team, const Slots& slots) {
         if (team.team_rank() == 0) {
           slots(0) = 1;
           return;
         }
         team.team_barrier();
         use(slots(0));
       }},
  };
  for (const auto& [name, body] : cases) {
    for (const Teams& policy : {teams(20), teams(128), teams(24, 4), teams(4, 1, 1)}) {
      EXPECT_NO_THROW(run(policy, body)) << name;
    }
  }
}

}  // namespace race_test
}  // namespace cohort::test
