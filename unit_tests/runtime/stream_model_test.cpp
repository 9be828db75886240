// Random programs over several instances and devices, against a sequential model.
#include "runtime/stream_model.hpp"

#include <cohort/core/graph.hpp>

namespace cohort::test {
namespace stream_model_test {

using namespace stream_model;

Outcome run_directly(const Program& program) {
  ProgramRun run(program);
  run.issue();
  return run.outcome();
}

TEST(StreamModel, ProgramsWithTheWaitsThatTheyNeedGiveTheSequentialResult) {
  const int first = count_from("COHORT_TEST_SEED", 1);
  const int trials = count_from("COHORT_TEST_TRIALS", 40);
  for (int seed = first; seed < first + trials; ++seed) {
    const Program program = ProgramDraw(seed, 60).program;
    ASSERT_TRUE(run_directly(program) == run_sequentially(program)) << "COHORT_TEST_SEED=" << seed;
  }
}

TEST(StreamModel, RecordedProgramsGiveTheDirectAndTheSequentialResult) {
  const int first = count_from("COHORT_TEST_SEED", 1);
  const int trials = count_from("COHORT_TEST_TRIALS", 12);
  for (int seed = first; seed < first + trials; ++seed) {
    Program program = ProgramDraw(seed, 40, Kind::copy_with_gaps, Kind::instance_waits).program;
    for (Step& step : program.steps) {
      // Between devices, a copy with gaps needs the host.
      if (step.kind == Kind::copy_with_gaps && num_devices() > 1) step.kind = Kind::copy;
    }
    ProgramRun run(program);
    const Space& origin = run.instances[seed % instance_count];
    const auto graph = record(origin, [&] {
      const Space::event_type start = origin.event();
      for (const Space& instance : run.instances) instance.wait(start);
      run.issue();
    });
    ASSERT_TRUE(run.outcome() == run_sequentially(program, 0)) << "COHORT_TEST_SEED=" << seed;
    graph.replay();
    ASSERT_TRUE(run.outcome() == run_directly(program)) << "COHORT_TEST_SEED=" << seed;
    // Only the graph itself orders these two.
    graph.replay(run.instances[(seed + 1) % instance_count]);
    graph.replay();
    ASSERT_TRUE(run.outcome() == run_sequentially(program, 3)) << "COHORT_TEST_SEED=" << seed;
  }
}

TEST(StreamModel, WithoutTheirWaitsMostGiveAWrongResultThatRepeats) {
  if (!has_late_streams()) GTEST_SKIP() << "Only the emulated GPU's late order is sure to show it.";
  constexpr int trials = 10;
  int wrong = 0;
  for (int seed = 1; seed <= trials; ++seed) {
    Program program = ProgramDraw(seed, 30, Kind::fill).program;
    std::erase_if(program.steps,
                  [](const Step& step) { return step.kind >= Kind::instance_waits; });
    const Outcome outcome = run_directly(program);
    wrong += outcome != run_sequentially(program) ? 1 : 0;
    EXPECT_TRUE(run_directly(program) == outcome) << seed;
  }
  EXPECT_GT(wrong, trials / 2);
}

}  // namespace stream_model_test
}  // namespace cohort::test
