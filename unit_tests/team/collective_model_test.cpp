// Random sequences of collectives, on random values, shapes and scratch, against a sequential
// model. COHORT_TEST_TRIALS and COHORT_TEST_SEED make it run longer, or on other draws.
#include "scratch_pattern.hpp"

#include <numeric>
#include <random>

// Named, since nvcc warns that a team_shmem_size in an unnamed namespace is never used.
namespace cohort::test::model {

using Word = std::uint32_t;

enum class Kind : std::uint8_t {
  team_sum,
  team_max,
  team_scan,
  broadcast,
  single_per_team,
  rotate_through_scratch,
  thread_range_sum,
  team_vector_sum,
  vector_sum,
  thread_range_scan,
  team_vector_scan,
  vector_scan,
  odd_sized,
  over_aligned,
  larger_than_the_workspace,
  ragged_sum,
  count
};

struct Step {
  Kind kind;
  int n;
};

constexpr int most_lanes = 64;

using Large = Pack<Word, 135>;

template <class Value>
COHORT_FUNCTION Word digest_of(const Value& value) {
  Word digest = 0;
  for (const auto part : value.parts) digest = mix(digest, part);
  return digest;
}

/// A team's and a thread's scratch at one level.
struct Filled {
  Pattern shared;
  Word* own;
  int own_words;
  Word seed;

  COHORT_FUNCTION Filled(const Member& team, int level, ScratchRequest asked)
      : shared(team, team.team_scratch(level).get_shmem(asked.per_team), asked.per_team, level),
        own(static_cast<Word*>(team.thread_scratch(level).get_shmem(asked.per_thread))),
        own_words(static_cast<int>(asked.per_thread / 4)),
        seed(mix(team.league_rank(), 2 * team.team_rank() + level)) {
    shared.write();
    parallel_for(ThreadVectorRange(team, own_words), [&](int i) { own[i] = seed + i; });
  }

  COHORT_FUNCTION void verify(const Checks& checks) const {
    shared.verify(checks);
    for (int i = 0; i < own_words; ++i) checks.equal(own[i], seed + i);
  }
};

/// Each thread folds what each step gives it into its state, and each lane adds its final state
/// to the team's digest. Scans add their prefixes there too.
struct Interpreter {
  View<Step*> steps;
  View<Word*> digests;
  View<int> team_size;
  Checks checks{};
  /// Multiples of four bytes, which the kernel fills before its steps and checks after them.
  ScratchRequest asked[2] = {};

  std::size_t team_shmem_size(int size) const { return ScratchView<Word*>::shmem_size(size); }

  COHORT_FUNCTION void operator()(const Member& team) const {
    const ScratchView<Word*> slots(team.team_scratch(0), team.team_size());
    const Filled level0(team, 0, asked[0]);
    const Filled level1(team, 1, asked[1]);
    team.team_barrier();  // Patterns are read by other threads than wrote them.
    Word state = mix(team.league_rank(), team.team_rank());
    for (int s = 0; s < steps.extent_int(0); ++s) {
      state = mix(state, run(team, steps(s), mix(team.league_rank(), s), state, slots));
    }
    parallel_for(ThreadVectorRange(team, most_lanes),
                 [&](int lane) { record(team, mix(state, lane)); });
    level0.verify(checks);
    level1.verify(checks);
    if (team.league_rank() == 0) single(PerTeam(team), [&] { team_size() = team.team_size(); });
  }

  COHORT_FUNCTION void record(const Member& team, Word word) const {
    atomic_add(&digests(team.league_rank()), word);
  }

  template <class Range>
  COHORT_FUNCTION static Word sum(const Range& range, Word seed) {
    Word total = 1;
    parallel_reduce(range, [&](int i, Word& part) { part += mix(seed, i); }, total);
    return total;
  }

  template <class Range, class Record>
  COHORT_FUNCTION static Word scan(const Range& range, Word seed, const Record& on_prefix) {
    Matrix total{};
    parallel_scan(
        range,
        [&](int i, Matrix& product, bool final) {
          if (final) on_prefix(mix(product.digest(), i));
          product = product * Matrix::of(mix(seed, i));
        },
        MatrixProduct(total));
    return total.digest();
  }

  /// A reduce, and then a broadcast of what one thread has made of its total.
  template <class Value>
  COHORT_FUNCTION static Word pass_around(const Member& team, int n, Word x) {
    Value total;
    parallel_reduce(
        TeamVectorRange(team, n), [](int i, Value& part) { part += Value::of(i); }, total);
    total += Value::of(x % 1000);
    team.team_broadcast(total, n % team.team_size());
    return digest_of(total);
  }

  /// `seed` is the same throughout the team, and `x` is the thread's own.
  COHORT_FUNCTION Word run(const Member& team, Step step, Word seed, Word x,
                           const ScratchView<Word*>& slots) const {
    const int n = step.n;
    const int own_n = static_cast<int>(x % (n / 4 + 1));
    const auto by_lane = [&](Word word) { record(team, word); };
    const auto by_thread = [&](Word word) { single(PerThread(team), [&] { record(team, word); }); };
    switch (step.kind) {
      case Kind::team_sum:
        team.team_reduce(Sum<Word>(x));
        return x;
      case Kind::team_max:
        team.team_reduce(Max<Word>(x));
        return x;
      case Kind::team_scan:
        return team.team_scan(x);
      case Kind::broadcast:
        team.team_broadcast(x, n % team.team_size());
        return x;
      case Kind::single_per_team:
        single(PerTeam(team), [&](Word& value) { value = seed; }, x);
        return x;
      case Kind::rotate_through_scratch:
        single(PerThread(team), [&] { slots(team.team_rank()) = x; });
        team.team_barrier();  // Writes before reads.
        x = slots((team.team_rank() + n) % team.team_size());
        team.team_barrier();  // Reads before a later step's writes.
        return x;
      case Kind::thread_range_sum:
        return sum(TeamThreadRange(team, n), seed);
      case Kind::team_vector_sum:
        return sum(TeamVectorRange(team, n), seed);
      case Kind::vector_sum:
        return sum(ThreadVectorRange(team, own_n), x);
      case Kind::thread_range_scan:
        return scan(TeamThreadRange(team, n), seed, by_thread);
      case Kind::team_vector_scan:
        return scan(TeamVectorRange(team, n), seed, by_lane);
      case Kind::odd_sized:
        return pass_around<SevenBytes>(team, n, x);
      case Kind::over_aligned:
        return pass_around<OverAligned>(team, n, x);
      case Kind::larger_than_the_workspace:
        return pass_around<Large>(team, n, x);
      case Kind::ragged_sum:
        parallel_reduce(
            TeamRaggedRange(team, n, [](int row) { return Steps{0, row % 7}; }),
            [&](int row, int i, Word& part) { part += mix(seed + row, i); }, x);
        return x;
      default:
        return scan(ThreadVectorRange(team, own_n), x, by_lane);
    }
  }
};

/// One team, in plain loops.
class Model {
 public:
  static Word digest_of(const std::vector<Step>& steps, int league_rank, int size) {
    Model model;
    std::vector<Word> states(size);
    for (int rank = 0; rank < size; ++rank) states[rank] = mix(league_rank, rank);
    for (std::size_t s = 0; s < steps.size(); ++s) {
      const std::vector<Word> given = model.run(steps[s], mix(league_rank, s), states);
      for (int rank = 0; rank < size; ++rank) states[rank] = mix(states[rank], given[rank]);
    }
    for (const Word state : states) model.digest_ += sum(most_lanes, state);
    return model.digest_;
  }

 private:
  static Word sum(Word n, Word seed) {
    Word total = 0;
    for (Word i = 0; i < n; ++i) total += mix(seed, i);
    return total;
  }

  Word scan(Word n, Word seed) {
    Matrix product = Matrix::identity();
    for (Word i = 0; i < n; ++i) {
      digest_ += mix(product.digest(), i);
      product = product * Matrix::of(mix(seed, i));
    }
    return product.digest();
  }

  std::vector<Word> run(Step step, Word seed, std::vector<Word> x) {
    const auto to_all = [&](Word word) { return std::vector<Word>(x.size(), word); };
    const Word own_limit = step.n / 4 + 1;
    const std::int64_t passed = sum_below(step.n) + x[step.n % x.size()] % 1000;
    switch (step.kind) {
      case Kind::team_sum:
        return to_all(std::accumulate(x.begin(), x.end(), Word{0}));
      case Kind::team_max:
        return to_all(*std::max_element(x.begin(), x.end()));
      case Kind::team_scan:
        std::exclusive_scan(x.begin(), x.end(), x.begin(), Word{0});
        return x;
      case Kind::broadcast:
        return to_all(x[step.n % x.size()]);
      case Kind::single_per_team:
        return to_all(seed);
      case Kind::rotate_through_scratch:
        std::rotate(x.begin(), x.begin() + step.n % std::ssize(x), x.end());
        return x;
      case Kind::thread_range_sum:
      case Kind::team_vector_sum:
        return to_all(sum(step.n, seed));
      case Kind::thread_range_scan:
      case Kind::team_vector_scan:
        return to_all(scan(step.n, seed));
      case Kind::odd_sized:
        return to_all(model::digest_of(SevenBytes::of(passed)));
      case Kind::over_aligned:
        return to_all(model::digest_of(OverAligned::of(passed)));
      case Kind::larger_than_the_workspace:
        return to_all(model::digest_of(Large::of(passed)));
      case Kind::ragged_sum: {
        Word total = 0;
        for (int row = 0; row < step.n; ++row) total += sum(row % 7, seed + row);
        return to_all(total);
      }
      case Kind::vector_sum:
        for (Word& word : x) word = sum(word % own_limit, word);
        return x;
      default:
        for (Word& word : x) word = scan(word % own_limit, word);
        return x;
    }
  }

  Word digest_ = 0;
};

template <class Policy>
void expect_the_model(const Policy& policy, const std::vector<Step>& steps) {
  Interpreter kernel{to_view(steps), View<Word*>("digests", policy.league_size()),
                     View<int>("team size")};
  for (const int level : {0, 1}) {
    // A little of each request is enough to show an overlap.
    kernel.asked[level] = {policy.team_scratch_size(level),
                           std::min<std::size_t>(policy.thread_scratch_size(level), 64) / 4 * 4};
  }
  parallel_for("interpreter", policy, kernel);
  EXPECT_TRUE(kernel.checks.passed());
  const std::vector<Word> digests = to_vector(kernel.digests);
  const int size = value_of(kernel.team_size);
  for (int rank = 0; rank < policy.league_size(); ++rank) {
    ASSERT_EQ(digests[rank], Model::digest_of(steps, rank, size))
        << "team " << rank << " of size " << size;
  }
}

std::vector<Step> one_of_each(int n) {
  std::vector<Step> steps;
  for (int kind = 0; kind < static_cast<int>(Kind::count); ++kind) {
    // The emulated GPU takes long over each word that it shuffles.
    if (Kind(kind) == Kind::larger_than_the_workspace && on_emulated_gpu()) continue;
    steps.push_back({Kind(kind), n});
  }
  return steps;
}

TEST(CollectiveModel, RandomSequencesInRandomShapes) {
  std::mt19937 random(count_from("COHORT_TEST_SEED", 2024));
  const auto below = [&](int n) { return static_cast<int>(random() % n); };
  const Interpreter any;
  for (int trial = 0; trial < count_from("COHORT_TEST_TRIALS", 60) && !HasFailure(); ++trial) {
    const int lanes = below(8) == 0 ? Shape::automatic : 1 << below(7);
    // Large leagues make blocks run several teams in turn, which the emulated GPU is too slow for.
    const int league = 1 + below(trial % 64 == 63 && !on_emulated_gpu() ? 3000 : 4);
    ScratchRequest asked[2];
    for (ScratchRequest& request : asked) {
      request = {4U * below(1 << below(13)), 4U * below(1 << below(5))};
    }
    const auto policy_for = [&](int team) {
      Teams policy = Shape{team, lanes}.policy(league);
      for (const int level : {0, 1}) {
        policy.set_scratch_size(level, PerTeam(asked[level].per_team),
                                PerThread(asked[level].per_thread));
      }
      return policy;
    };
    const int widest = policy_for(1).team_size_max(any, ParallelForTag());
    Teams policy =
        policy_for(below(4) == 0 ? Shape::automatic
                                 : 1 + below(trial % 4 == 0 ? widest : std::min(widest, 40)));
    policy.set_work_hint(below(1 << below(8)));
    std::vector<Step> steps(1 + below(12));
    for (Step& step : steps)
      step = {static_cast<Kind>(below(static_cast<int>(Kind::count))), below(150)};
    SCOPED_TRACE(testing::Message() << "trial " << trial << '\n'
                                    << plan(policy, any, ParallelForTag()));
    expect_the_model(policy, steps);
  }
}

TEST(CollectiveModel, EveryTeamSizeUpToPastAWavefront) {
  const int widest = Shape{70, 1}.clamped(Interpreter(), ParallelForTag()).team;
  for (int size = 1; size <= widest; ++size)
    expect_the_model(Teams(1, size), one_of_each(size + 5));
}

void expect_the_model_when_packed(const Teams& policy) {
  if (on_gpu) {
    ASSERT_GT(plan(policy, Interpreter(), ParallelForTag()).teams_per_block, 1);
  }
  expect_the_model(policy, one_of_each(9));
}

TEST(CollectiveModel, TeamsThatShareABlockKeepApart) {
  for (const int lanes : {1, 8}) expect_the_model_when_packed(packed_teams(lanes));
}

TEST(CollectiveModel, TeamsThatShareAWarpKeepApart) {
  for (const auto& [hint, lanes] :
       {std::pair{1, 1}, std::pair{3, 1}, std::pair{7, 1}, std::pair{2, 4}, std::pair{1, 8}}) {
    const Teams policy = Teams(37, AUTO, lanes).set_work_hint(hint);
    if (on_gpu) {
      ASSERT_LT(plan(policy, Interpreter(), ParallelForTag()).team_size * lanes, 32);
    }
    expect_the_model_when_packed(policy);
  }
}

TEST(CollectiveModelLarge, ALargeLeagueIsPacked) {
  if (on_emulated_gpu()) GTEST_SKIP() << "Too long for the emulated GPU.";
  expect_the_model_when_packed(Teams(100'003, AUTO).set_work_hint(96));
  expect_the_model_when_packed(Teams(100'003, AUTO, 32).set_work_hint(1));
}

}  // namespace cohort::test::model
