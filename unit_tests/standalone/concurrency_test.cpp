// Four host threads that launch, allocate and query at once. COHORT_TEST_LAUNCHES makes it a soak.
#include "support.hpp"

#include <cohort/core/backend/runtime.hpp>

#include <malloc.h>

#include <atomic>
#include <barrier>
#include <fstream>
#include <thread>

namespace cohort::test {
namespace concurrency_test {

constexpr int host_threads = 4;
using Word = std::uint64_t;

/// Sets x(i) to i + salt, and adds those up in each kind of launch.
template <class Execution>
struct Kernels {
  using Team = typename TeamPolicy<Execution>::member_type;
  using Scratch = View<Word*, typename Execution::scratch_memory_space>;
  View<Word*, Execution> x;
  Word salt;
  int level = 0;

  COHORT_FUNCTION void operator()(int i) const { x(i) = i + salt; }
  COHORT_FUNCTION void operator()(int i, Word& sum) const { sum += x(i); }
  COHORT_FUNCTION void operator()(int i, Word& sum, bool /*final*/) const { sum += x(i); }
  COHORT_FUNCTION void operator()(const Team& team, Word& sum) const {
    const int n = x.extent_int(0);
    const Scratch copy(team.team_scratch(level), n);
    parallel_for(TeamThreadRange(team, n), [&](int i) { copy(n - 1 - i) = x(i); });
    team.team_barrier();
    Word total = 0;
    parallel_reduce(TeamThreadRange(team, n), [&](int i, Word& part) { part += copy(i); }, total);
    single(PerTeam(team), [&] { sum += total; });
  }
};

template <class Execution>
struct BoxKernel {
  View<Word*, Execution> x;
  COHORT_FUNCTION void operator()(int i, int /*j*/, Word& sum) const { sum += x(i); }
};

constexpr int launches_a_round = 3;

/// One allocation and three launches, drawn from `seed`. True if the answers are right.
template <class Execution>
bool run_round(const Execution& space, const View<Word, Execution>& result, Word seed) {
  const int n = 1 + static_cast<int>(mix(seed, 1) % (on_emulated_gpu() ? 60 : 2000));
  const RangePolicy<Execution> range(space, 0, n);
  const Word expected = sum_below(n) + n * seed;
  Word total = 0;
  {
    const Kernels<Execution> kernel{View<Word*, Execution>(view_alloc(space, "x"), n), seed,
                                    static_cast<int>(mix(seed, 2) % 2)};
    parallel_for(range, kernel);
    switch (mix(seed, 3) % 4) {
      case 0:
        parallel_reduce(range, kernel, total);
        break;
      case 1:
        parallel_scan(range, kernel, total);
        break;
      case 2:
        parallel_reduce(MDRangePolicy<Execution, Rank<2>>(space, {0, 0}, {n, 2}),
                        BoxKernel<Execution>{kernel.x}, total);
        total /= 2;
        break;
      default: {
        const auto bytes = PerTeam(Kernels<Execution>::Scratch::shmem_size(n));
        // A large level 1 does not go on chip, and so takes the instance's memory.
        const auto with_scratch = [&](int size) {
          return TeamPolicy<Execution>(space, 3, size)
              .set_scratch_size(0, bytes)
              .set_scratch_size(1, PerTeam(300'000));
        };
        const int widest = with_scratch(1).team_size_max(kernel, total, ParallelReduceTag());
        parallel_reduce(with_scratch(1 + mix(seed, 4) % std::min(widest, 40)), kernel, total);
        total /= 3;
      }
    }
    // This one is still running, on a GPU, when its View is let go.
    parallel_reduce(range, kernel, result);
  }
  Word late = 0;
  deep_copy(space, late, result);
  space.fence();
  return total == expected && late == expected;
}

struct MemoryUse {
  std::int64_t heap, resident, device;

  static MemoryUse now() {
    std::int64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    MemoryUse use{static_cast<std::int64_t>(mallinfo2().uordblks), pages * sysconf(_SC_PAGESIZE),
                  0};
#ifdef COHORT_ENABLE_GPU
    use.device = -static_cast<std::int64_t>(detail::vendor::free_bytes(detail::gpu_id()));
#endif
    return use;
  }
};

template <class Execution>
void expect_right_answers_and_flat_memory(int launches) {
  const int rounds = launches / (host_threads * launches_a_round) + 1;
  // The threads meet after the first quarter and at the end, with all that they keep still alive.
  std::vector<MemoryUse> uses;
  uses.reserve(2);
  std::barrier meet(host_threads, [&]() noexcept { uses.push_back(MemoryUse::now()); });
  std::atomic<int> wrong = 0;
  const auto work = [&](int thread) {
    const Execution instances[] = {Execution(), Execution::create()};
    const View<Word, Execution> result("result");
    for (int round = 0; round < rounds; ++round) {
      const Word seed = round * host_threads + thread;
      const Execution space = round % 100 == 99 ? Execution::create() : instances[mix(seed) % 2];
      if (!run_round(space, result, seed)) ++wrong;
      if (round == rounds / 4 || round == rounds - 1) meet.arrive_and_wait();
    }
  };
  {
    std::vector<std::jthread> threads(host_threads);
    for (int thread = 0; thread < host_threads; ++thread)
      threads[thread] = std::jthread(work, thread);
  }
  EXPECT_EQ(wrong, 0);

  const MemoryUse growth{uses[1].heap - uses[0].heap, uses[1].resident - uses[0].resident,
                         uses[1].device - uses[0].device};
  std::cout << rounds * host_threads * launches_a_round << " launches on " << Execution::name()
            << ". Growth in bytes: heap " << growth.heap << ", resident " << growth.resident
            << ", device " << growth.device << ".\n";
  if (has_sanitizer) GTEST_SKIP() << "Growth is not checked: the sanitizer holds freed memory.";
  EXPECT_LT(growth.heap, 1 << 20);
  EXPECT_LT(growth.resident, 8 << 20);
  EXPECT_LT(growth.device, 8 << 20);
}

TEST(Concurrency, MixedLaunchesOnOneInstanceAndOnSeveralAreRightAndLeaveNothing) {
  expect_right_answers_and_flat_memory<Space>(count_from("COHORT_TEST_LAUNCHES", 1500));
}

TEST(Concurrency, TheHostSpaceOfAGpuBuildDoesTheSame) {
  if (!on_gpu) GTEST_SKIP() << "It is the default space.";
  expect_right_answers_and_flat_memory<DefaultHostExecutionSpace>(1500);
}

TEST(Concurrency, TheThreadsOfAProgramsOwnParallelRegionMayLaunch) {
#ifdef _OPENMP
  int right = 0;
#pragma omp parallel for num_threads(host_threads) reduction(+ : right)
  for (int seed = 0; seed < 60; ++seed) {
    using Host = DefaultHostExecutionSpace;
    right += run_round(Space(), View<Word, Space>("result"), seed) ? 1 : 0;
    right += run_round(Host(), View<Word, Host>("result"), seed) ? 1 : 0;
  }
  EXPECT_EQ(right, 120);
#else
  GTEST_SKIP() << "This build has no OpenMP.";
#endif
}

}  // namespace concurrency_test
}  // namespace cohort::test

int main(int argc, char** argv) { return cohort::test::run_suite(argc, argv); }
