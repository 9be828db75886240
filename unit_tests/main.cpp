// Runs the suite between initialize and finalize, and tells CTest when it could not run.
#include "values.hpp"

#include <gtest/gtest.h>

#include <cstdio>

void cohort::test::add_in_another_file(const Space& space, const View<WideValue>& sum, int count) {
  parallel_for(
      RangePolicy<>(space, 0, count), COHORT_LAMBDA(int) { atomic_add(&sum(), WideValue::of(1)); });
}

int main(int argc, char** argv) {
  constexpr int skipped = 77;

  testing::InitGoogleTest(&argc, argv);
  // A forked child has neither OpenMP's threads nor a GPU context, so death tests start afresh.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  if (GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();

  const testing::UnitTest& suite = *testing::UnitTest::GetInstance();
  try {
    cohort::initialize(argc, argv);
  } catch (const cohort::NoDeviceError& error) {
    std::printf("%s\n[  SKIPPED ] %d tests.\n", error.what(), suite.total_test_count());
    return skipped;
  }
  const int status = RUN_ALL_TESTS();
  cohort::finalize();
  return status == 0 && suite.successful_test_count() == 0 ? skipped : status;
}
