// Events, and memory that is allocated and freed in stream order.
#include "runtime/stream_support.hpp"

#include <cohort/core/timer.hpp>

#if defined(COHORT_ENABLE_GPU) && defined(COHORT_ENABLE_OPENMP)
#include <cohort/backends/gpu/runtime/staged_copy.hpp>
#endif

#include <chrono>
#include <thread>

namespace cohort::test {
namespace stream_event_test {

using namespace stream_support;

TEST(StreamEvent, OrdersTwoInstancesAndOutlivesItsOwn) {
  const View<unsigned*> a("a", n);
  const View<unsigned*> b("b", n);
  Space::event_type filled;
  {
    const Space first = Space::create();
    deep_copy(first, a, 7U);
    filled = first.event();
  }
  const Space second = Space::create();
  second.wait(filled);
  update(second, b, a);
  second.event().wait();
  EXPECT_TRUE(filled.has_passed());
  EXPECT_THAT(to_vector(b), Each(updated(7)));
}

TEST(StreamEvent, OrdersTheHostAfterTheDefaultSpaceAndBack) {
  const View<unsigned*> a("a", n);
  const View<unsigned*, SharedHostPinnedSpace> seen("seen", n);
  const Space space = Space::create();
  deep_copy(space, a, 5U);
  deep_copy(space, seen, a);
  Serial().wait(space.event());
  EXPECT_EQ(seen(n - 1), 5U);
  seen(0) = 6;
  space.wait(Serial().event());
  deep_copy(space, a, seen);
  const auto copied = space.event();
  while (!copied.has_passed()) std::this_thread::yield();
  EXPECT_EQ(to_vector(a)[0], 6U);
}

TEST(StreamEvent, TheTimeBetweenTwoLiesBetweenThatOfTheHostsPausesAndAllItsTime) {
  const Space space = Space::create();
  const Timer timer;
  const auto begin = space.event();
  begin.wait();
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  const auto end = space.event();
  const double seconds = end.seconds_since(begin);
  EXPECT_GT(seconds, 0.004);
  EXPECT_LT(seconds, timer.seconds() + 0.001);
  EXPECT_EQ(begin.seconds_since(begin), 0);
}

TEST(StreamEvent, ADefaultOneHasPassedAndHasNoTime) {
  const Space::event_type none;
  Space().wait(none);
  EXPECT_TRUE(none.has_passed());
  EXPECT_THAT([&] { Space().event().seconds_since(none); }, throws_error_with("has no time"));
  if (!on_gpu) return;
  EXPECT_THAT([] { Space().event().seconds_since(Serial().event()); },
              throws_error_with("of the host", "another clock"));
}

TEST(StreamInstance, TheEndOfItsLastCopyWaitsForItsWorkAsInKokkos) {
  const View<unsigned*, SharedHostPinnedSpace> seen("seen", n);
  deep_copy(Space::create(), seen, 3U);
  EXPECT_EQ(seen(n - 1), 3U);
}

#if defined(COHORT_ENABLE_GPU) && defined(COHORT_ENABLE_OPENMP)

// Called directly, since only some machines stage a deep_copy.
TEST(StreamTransfer, AStagedCopyGoesRoundItsRingWithoutOvertakingTheGpu) {
  const Space space = Space::create();
  const detail::vendor::Stream stream = detail::stream_of(instance_of(space));
  const View<char*, SharedHostPinnedSpace> ring("ring", detail::staging_bytes);
  // Of one piece, and of more than the ring holds.
  for (const std::size_t count : {std::size_t{1001}, detail::staging_bytes / 8 * 5 / 4 + 3}) {
    const View<std::uint64_t*> there(view_alloc(WithoutInitializing, "there"), count);
    std::vector<std::uint64_t> sent(count);
    std::vector<std::uint64_t> back(count);
    std::iota(sent.begin(), sent.end(), count);
    detail::staged_copy(stream, ring.data(), there.data(), sent.data(), 8 * count, false);
    std::fill_n(ring.data(), ring.size(), 0);  // The next copy may have it at once.
    detail::staged_copy(stream, ring.data(), back.data(), there.data(), 8 * count, true);
    EXPECT_TRUE(back == sent) << count;
  }
}

#endif

TEST(StreamMemory, ByDefaultAFreeIsAFenceAsInKokkos) {
  if (!detail::environment_text("COHORT_STREAM_ORDERED_MEMORY").empty())
    GTEST_SKIP() << "It is set.";
  const View<unsigned*, SharedHostPinnedSpace> seen("seen", n);
  const View<unsigned*> a("a", n);
  const Space other = Space::create();
  {
    const View<unsigned*> temporary = made_on(Space::create());
    deep_copy(other, a, 3U);
    deep_copy(other, seen, a);
  }
  EXPECT_EQ(seen(n - 1), 3U);
}

TEST(StreamMemory, TemporariesInALoopShareOneBlock) {
  if (!on_gpu) GTEST_SKIP() << "A host's memory is not stream-ordered.";
  const Space space = with_ordered_memory();
  const View<unsigned*> sum = made_on(space);
  const unsigned* const block = made_on(space).data();
  unsigned expected = 0;
  for (unsigned step = 0; step < 20; ++step) {
    const View<unsigned*> temporary = made_on(space);
    EXPECT_EQ(temporary.data(), block);
    deep_copy(space, temporary, step);
    update(space, sum, temporary);
    expected = mix(expected, step);
  }
  EXPECT_THAT(to_vector(sum), Each(expected));
}

TEST(StreamMemory, ABlockIsNotGivenOutWhileAnotherInstanceMayUseIt) {
  for (const bool reader_ends : {false, true}) {
    const View<unsigned*> result("result", n);
    const Space owner = with_ordered_memory();
    Space reader = Space::create();
    View<unsigned*> temporary = made_on(owner);
    deep_copy(owner, temporary, 9U);
    reader.wait(owner.event());
    for (int i = 0; i < 5; ++i) deep_copy(reader, result, temporary);
    if (reader_ends) reader = Space();
    temporary = {};
    temporary = made_on(owner);
    owner.fence();
    EXPECT_THAT(to_vector(result), Each(9U)) << reader_ends;
  }
}

}  // namespace stream_event_test
}  // namespace cohort::test
