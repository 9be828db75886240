// Random sequences of collectives, in random shapes, against a sequential model.
#include "values.hpp"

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
  count
};

struct Step {
  Kind kind;
  int n;
};

constexpr int most_lanes = 64;

/// Each thread folds what each step gives it into its state, and each lane adds its final state
/// to the team's digest. Scans add their prefixes there too.
struct Interpreter {
  View<Step*> steps;
  View<Word*> digests;
  View<int> team_size;

  std::size_t team_shmem_size(int size) const { return ScratchView<Word*>::shmem_size(size); }

  COHORT_FUNCTION void operator()(const Member& team) const {
    const ScratchView<Word*> slots(team.team_scratch(0), team.team_size());
    Word state = mix(team.league_rank(), team.team_rank());
    for (int s = 0; s < steps.extent_int(0); ++s) {
      state = mix(state, run(team, steps(s), mix(team.league_rank(), s), state, slots));
    }
    parallel_for(ThreadVectorRange(team, most_lanes),
                 [&](int lane) { record(team, mix(state, lane)); });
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
  const Interpreter kernel{to_view(steps), View<Word*>("digests", policy.league_size()),
                           View<int>("team size")};
  parallel_for("interpreter", policy, kernel);
  const std::vector<Word> digests = to_vector(kernel.digests);
  const int size = value_of(kernel.team_size);
  for (int rank = 0; rank < policy.league_size(); ++rank) {
    ASSERT_EQ(digests[rank], Model::digest_of(steps, rank, size))
        << "team " << rank << " of size " << size;
  }
}

std::vector<Step> one_of_each(int n) {
  std::vector<Step> steps;
  steps.reserve(static_cast<std::size_t>(Kind::count));
  for (int kind = 0; kind < static_cast<int>(Kind::count); ++kind)
    steps.push_back({static_cast<Kind>(kind), n});
  return steps;
}

TEST(CollectiveModel, RandomSequencesInRandomShapes) {
  std::mt19937 random(2024);  // NOLINT(cert-msc32-c, cert-msc51-cpp): a failure must repeat.
  const auto below = [&](int n) { return static_cast<int>(random() % n); };
  for (int trial = 0; trial < 60; ++trial) {
    const int lanes = 1 << below(7);
    const int widest = Shape{Shape::widest, lanes}.clamped(Interpreter(), ParallelForTag()).team;
    const Shape shape{1 + below(trial % 4 == 0 ? widest : std::min(widest, 40)), lanes};
    std::vector<Step> steps(1 + below(12));
    for (Step& step : steps)
      step = {static_cast<Kind>(below(static_cast<int>(Kind::count))), below(150)};
    SCOPED_TRACE(testing::Message() << "trial " << trial << ", " << shape);
    expect_the_model(shape.policy(1 + below(4)), steps);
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

TEST(CollectiveModelLarge, ALargeLeagueIsPacked) {
  if (on_emulated_gpu()) GTEST_SKIP() << "Too long for the emulated GPU.";
  for (const int lanes : {1, 32}) expect_the_model_when_packed(Teams(100'003, AUTO, lanes));
}

}  // namespace cohort::test::model
