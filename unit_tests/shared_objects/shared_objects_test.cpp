// Shared objects that are built with hidden visibility all see the one state of the library.
#include "library.hpp"
#include "support.hpp"

namespace cohort::test {
namespace {

TEST(SharedObjects, ViewsAreCountedAfterAKernel) {
  EXPECT_EQ(first_library().count_after_a_kernel(), 2);
  EXPECT_EQ(second_library().count_after_a_kernel(), 2);
}

TEST(SharedObjects, OneKnowsThatItIsInsideAnothersKernel) {
  first_library().launch([] {
    EXPECT_TRUE(second_library().is_inside_kernel());
    EXPECT_EQ(second_library().count_after_a_kernel(), 2);
  });
  EXPECT_FALSE(first_library().is_inside_kernel() || second_library().is_inside_kernel());
}

TEST(SharedObjects, ThreadsKeepTheirOwnCopiesOfAScatterView) {
  EXPECT_TRUE(first_library().scatters_into_own_copies());
  EXPECT_TRUE(second_library().scatters_into_own_copies());
}

TEST(SharedObjects, GlobalTokensAreTheSameOnes) {
  if (Library::Host::concurrency() < 2) GTEST_SKIP() << "There is only one token.";
  const int first = first_library().acquire_global_token();
  const int second = second_library().acquire_global_token();
  EXPECT_NE(first, second);
  first_library().release_global_token(first);
  second_library().release_global_token(second);
}

TEST(SharedObjects, AnErrorReachesTheProgram) {
  EXPECT_THROW(second_library().launch_backward(), Error);
}

}  // namespace
}  // namespace cohort::test

int main(int argc, char** argv) { return cohort::test::run_suite(argc, argv); }
