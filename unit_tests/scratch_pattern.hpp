// Kernels that write every byte of their scratch, and check later that it is still there.
#pragma once

#include "values.hpp"

namespace cohort::test {

/// Scratch that a whole team fills with a pattern of its own.
class Pattern {
 public:
  /// `start` is aligned to 4 bytes.
  COHORT_FUNCTION Pattern(const Member& team, void* start, std::size_t bytes, int salt = 0)
      : team_(team), start_(start), bytes_(bytes), seed_(mix(team.league_rank(), salt)) {}

  COHORT_FUNCTION void write() const {
    parallel_for(TeamVectorRange(team_, words()), [&](std::size_t i) { word(i) = word_for(i); });
    parallel_for(TeamVectorRange(team_, 4 * words(), bytes_),
                 [&](std::size_t i) { byte(i) = byte_for(i); });
  }

  /// Reads backwards, so that most threads read what others wrote.
  COHORT_FUNCTION void verify(const Checks& checks) const {
    int wrong = 0;
    parallel_for(TeamVectorRange(team_, words()), [&](std::size_t k) {
      const std::size_t i = words() - 1 - k;
      wrong += word(i) == word_for(i) ? 0 : 1;
    });
    for (std::size_t i = 4 * words(); i < bytes_; ++i) wrong += byte(i) == byte_for(i) ? 0 : 1;
    checks.equal(wrong, 0);
  }

 private:
  COHORT_FUNCTION std::size_t words() const { return bytes_ / 4; }
  COHORT_FUNCTION std::uint32_t& word(std::size_t i) const {
    return static_cast<std::uint32_t*>(start_)[i];
  }
  COHORT_FUNCTION std::uint8_t& byte(std::size_t i) const {
    return static_cast<std::uint8_t*>(start_)[i];
  }
  COHORT_FUNCTION std::uint32_t word_for(std::size_t i) const {
    return seed_ + static_cast<std::uint32_t>(i);
  }
  COHORT_FUNCTION std::uint8_t byte_for(std::size_t i) const {
    return static_cast<std::uint8_t>(word_for(i));
  }

  const Member& team_;
  void* start_;
  std::size_t bytes_;
  std::uint32_t seed_;
};

/// Stands where a functor could have static shared memory.
struct NoOwnArray {
  static constexpr std::size_t bytes = 0;
  COHORT_FUNCTION static void* start() { return nullptr; }
};

/// Fills its scratch and `Own`'s array, runs collectives on `Value`, and verifies both.
template <class Value = Pack<double, 1>, class Own = NoOwnArray>
struct FillScratch {
  Checks checks;
  std::size_t bytes = 0;
  int level = 0;
  int salt = 0;

  COHORT_FUNCTION void operator()(const Member& team) const {
    void* const start = team.team_scratch(level).get_shmem(bytes);
    checks.that(start != nullptr);
    if (start == nullptr) return;
    const Pattern scratch(team, start, bytes, salt);
    const Pattern own(team, Own::start(), Own::bytes, -1);
    scratch.write();
    own.write();
    team.team_barrier();

    Value value;
    parallel_reduce(
        TeamThreadRange(team, 40), [](int i, Value& sum) { sum += Value::of(i); }, value);
    team.team_broadcast(value, team.team_size() - 1);
    checks.that(value == Value::of(sum_below(40)));
    checks.equal(team.team_scan(1), team.team_rank());

    scratch.verify(checks);
    own.verify(checks);
  }

  /// `policy` with the scratch that this kernel fills.
  Teams with_scratch(Teams policy) const { return policy.set_scratch_size(level, PerTeam(bytes)); }
};

/// The same as a reduce, which counts the teams.
template <class Value, class Own = NoOwnArray>
struct FillScratchAndCount : FillScratch<Value, Own> {
  COHORT_FUNCTION void operator()(const Member& team, Value& count) const {
    FillScratch<Value, Own>::operator()(team);
    single(PerTeam(team), [&] { count += Value::of(1); });
  }
};

template <class Value, class Own>
void launch(const Teams& policy, const FillScratch<Value, Own>& kernel) {
  parallel_for("fill scratch", kernel.with_scratch(policy), kernel);
}

template <class Value, class Own>
void launch(const Teams& policy, const FillScratchAndCount<Value, Own>& kernel) {
  Value count;
  parallel_reduce("fill scratch", kernel.with_scratch(policy), kernel, count);
  EXPECT_TRUE(count == Value::of(policy.league_size()));
}

/// Exactly what team_scratch_max gives can be launched and used, and one byte more is refused.
template <class Kernel, class Tag>
void expect_an_exact_limit(Kernel kernel, Tag tag) {
  int previous = -1;
  for (const int wanted : {Shape::automatic, 1, 24, 32, 128, Shape::widest}) {
    const Shape shape = Shape{wanted, 1}.clamped(kernel, tag);
    if (shape.team == previous) continue;
    previous = shape.team;
    SCOPED_TRACE(testing::Message() << shape);
    const Teams policy = shape.policy(2);
    const std::size_t exact = policy.team_scratch_max(0, kernel, tag);
    ASSERT_GT(exact, 48U * 1024);

    kernel.bytes = exact + 1;
    EXPECT_THAT(
        [&] { launch(policy, kernel); },
        throws_error_with("fill scratch", std::to_string(exact + 1), std::to_string(exact)));
    EXPECT_TRUE(kernel.checks.none_ran());

    kernel.bytes = exact;
    launch(policy, kernel);
    EXPECT_TRUE(kernel.checks.passed());
  }
}

using EightBytes = Pack<double, 1>;
using SixtyFourBytes = Pack<double, 8>;

}  // namespace cohort::test
