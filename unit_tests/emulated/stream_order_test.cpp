// The emulated GPU runs queued work as late as is legal, which shows who waits for whom.
#include "runtime/stream_support.hpp"

namespace cohort::test {
namespace stream_order_test {

using namespace stream_support;

/// Work on an instance of its own, which shows whether anything has waited for it.
class Bystander {
 public:
  explicit Bystander(const Space& space = Space::create()) : space_(space) {
    deep_copy(space_, mark_, 1);
  }
  bool has_run() const { return mark_() != 0; }
  const Space& space() const { return space_; }

 private:
  View<int, SharedHostPinnedSpace> mark_{"mark"};
  Space space_;
};

class StreamLateOrder : public testing::Test {
  void SetUp() override {
    if (!has_late_streams()) GTEST_SKIP() << "COHORT_EMULATED_STREAMS asks for another order.";
  }
};

TEST_F(StreamLateOrder, WorkRunsOnlyWhenAWaitNeedsIt) {
  const Bystander first;
  const Bystander second;
  const Bystander third;
  Space().fence();
  second.space().wait(first.space().event());
  EXPECT_FALSE(first.has_run() || second.has_run());
  second.space().fence();
  EXPECT_TRUE(first.has_run() && second.has_run());
  EXPECT_FALSE(third.has_run());
  fence();
  EXPECT_TRUE(third.has_run());
}

TEST_F(StreamLateOrder, AMissingEventLetsTheConsumerRunFirst) {
  const View<unsigned*> a("a", n);
  const View<unsigned*> b("b", n);
  const Space first = Space::create();
  const Space second = Space::create();
  deep_copy(first, a, 7U);
  update(second, b, a);
  EXPECT_THAT(to_vector(b), Each(updated(0)));
}

/// Too large to be a kernel's argument.
struct WriteLast {
  unsigned* to;
  unsigned values[10'000];
  void operator()(int /*i*/) const { *to = values[9'999]; }
};

TEST_F(StreamLateOrder, ALargeFunctorInPinnedMemoryMayChangeAfterItsLaunch) {
  const View<unsigned> result("result");
  const View<WriteLast, SharedHostPinnedSpace> functor("functor");
  functor().to = result.data();
  functor().values[9'999] = 1;
  parallel_for(1, functor());
  functor().values[9'999] = 2;
  EXPECT_EQ(value_of(result), 1U);
}

TEST_F(StreamLateOrder, StreamOrderedMemoryWaitsForNothing) {
  const Space space = with_ordered_memory();
  const Bystander on_the_instance(space);
  const Bystander on_another;
  for (int i = 0; i < 3; ++i) made_on(space);
  Space::memory_space().deallocate(Space::memory_space().allocate(space, 100), 100);
  EXPECT_FALSE(on_the_instance.has_run() || on_another.has_run());
}

TEST_F(StreamLateOrder, FreedBlocksAreBoundedAndGoBackAtAFence) {
  const auto free_bytes = [] { return detail::vendor::free_bytes(device_id()); };
  const Space space = with_ordered_memory();
  const Bystander bystander;
  const std::size_t before = free_bytes();
  const auto make = [&](std::size_t bytes) {
    const View<char*> block(view_alloc(space, WithoutInitializing, "block"), bytes);
  };
  make(before / 32);
  EXPECT_LT(free_bytes(), before);
  EXPECT_FALSE(bystander.has_run());
  make(before / 24);
  EXPECT_EQ(free_bytes(), before);
  make(1000);
  fence();
  EXPECT_EQ(free_bytes(), before);
}

TEST_F(StreamLateOrder, AFaultThatAFreeMeetsIsThrownByTheNextFence) {
  {
    const View<int> freed("freed");
    parallel_for("stops", 1, [](int) { detail::fail("planted"); });
  }
  EXPECT_THAT([] { fence(); }, throws_error_with("\"stops\"", "planted"));
  EXPECT_NO_THROW(fence());
}

}  // namespace stream_order_test
}  // namespace cohort::test
