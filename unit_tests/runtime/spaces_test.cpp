// What a program can ask about spaces, instances and the environment that initialize chose.
#include <cohort/core/environment.hpp>
#include <cohort/core/space_traits.hpp>

#include "support.hpp"

#include <set>

namespace cohort::test {
namespace spaces_test {

using Memory = Space::memory_space;

static_assert(is_device_v<const Space::device_type> && !is_device_v<Space::device_type&>);
static_assert(!is_device_v<Space> && !is_device_v<Memory> && !is_device_v<View<int>>);
static_assert(
    std::conjunction_v<is_space<Space>, is_space<const Memory>, is_space<Space::device_type>>);
static_assert(!std::disjunction_v<is_space<Space&>, is_space<View<int>>, is_space<int>>);
static_assert(std::is_same_v<is_space<Memory>::execution_space, Memory::execution_space>);
static_assert(std::is_void_v<is_space<int>::memory_space>);

struct OwnPolicy : RangePolicy<> {};
static_assert(is_execution_policy_v<Teams> && is_execution_policy_v<OwnPolicy>);
static_assert(!is_execution_policy_v<Teams&> && !is_execution_policy_v<Space>);
static_assert(is_team_handle_v<const Member> && !is_team_handle_v<const Member&>);
static_assert(is_reducer_v<const Sum<int>> && !is_reducer_v<Sum<int>&>);

static_assert(std::is_same_v<Space::size_type, std::conditional_t<on_gpu, unsigned, std::size_t>>);
static_assert(std::is_same_v<Space::size_type, Memory::size_type>);
static_assert(std::is_same_v<Space::index_type, std::make_signed_t<Space::size_type>>);
static_assert(std::is_same_v<Space::index_type, Memory::index_type>);
static_assert(std::is_same_v<Space::index_type, Space::scratch_memory_space::index_type>);

TEST(Spaces, ADefaultInstanceIsNumberOneAndEachNewOneHasItsOwn) {
  const Space one = Space::create(), other = Space::create();
  EXPECT_EQ(Space().impl_instance_id(), 1U);
  EXPECT_EQ(Serial().impl_instance_id(), 1U);
  EXPECT_EQ(Space(one).impl_instance_id(), one.impl_instance_id());
  EXPECT_EQ(std::set({1U, one.impl_instance_id(), other.impl_instance_id()}).size(), 3U);
  EXPECT_FALSE(Serial(NewInstance{}) == Serial());
}

#ifdef COHORT_ENABLE_OPENMP
std::set<int> threads_used_by(const OpenMP& instance) {
  std::vector<int> thread_of(100'000);
  parallel_for(RangePolicy<OpenMP>(instance, 0, thread_of.size()),
               [&](std::size_t i) { thread_of[i] = OpenMP::impl_hardware_thread_id(); });
  return {thread_of.begin(), thread_of.end()};
}

TEST(Spaces, AnOpenMPInstanceUsesAtMostTheThreadsThatItAskedFor) {
  const int all = OpenMP::concurrency();
  EXPECT_EQ(std::ssize(threads_used_by(OpenMP())), all);
  for (const int asked : {1, 2, all + 1}) {
    const OpenMP instance(asked);
    EXPECT_EQ(std::ssize(threads_used_by(instance)), std::min(asked, all));
    EXPECT_EQ(instance.impl_thread_pool_size(), std::min(asked, all));
  }
  EXPECT_THAT([] { OpenMP(0).fence(); }, throws_error_with("0 threads", "at least 1"));
}
#endif

TEST(Spaces, TheEnvironmentIsThatOfTheDefaultSpaces) {
  EXPECT_EQ(num_threads(), DefaultHostExecutionSpace::concurrency());
  if (on_gpu) {
    EXPECT_GE(device_id(), 0);
    EXPECT_LT(device_id(), num_devices());
  } else {
    EXPECT_EQ(device_id(), -1);
    EXPECT_EQ(num_devices(), -1);
  }
}

TEST(Spaces, ARefusedAllocationSaysWhatWasAskedFor) {
  constexpr std::size_t bytes = std::size_t{1} << 60;
  try {
    Memory().allocate(Space(), "100%s", bytes);
    ADD_FAILURE() << "The allocation was granted.";
  } catch (const OutOfMemoryError& error) {
    EXPECT_EQ(error.memory_space_name(), Memory::name());
    EXPECT_EQ(error.allocation_size(), bytes);
    EXPECT_EQ(error.label(), "100%s");
  }
}

}  // namespace spaces_test
}  // namespace cohort::test
