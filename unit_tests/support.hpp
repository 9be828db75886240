// What the tests share: checks inside kernels, team shapes, and the traits of the default space.
#pragma once

#include <cohort/cohort.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

/// A TEST whose body is a free function, where nvcc allows COHORT_LAMBDA.
#define KERNEL_TEST(suite, name)          \
  void suite##_##name();                  \
  TEST(suite, name) { suite##_##name(); } \
  void suite##_##name()

namespace cohort::test {

using Space = DefaultExecutionSpace;
using Teams = TeamPolicy<>;
using Member = Teams::member_type;

template <class DataType>
using ScratchView = View<DataType, Space::scratch_memory_space, MemoryTraits<Unmanaged>>;

inline constexpr bool on_gpu = !SpaceAccessibility<Space, HostSpace>::accessible;

#ifdef COHORT_TEST_SANITIZER
inline constexpr bool has_sanitizer = true;
#else
inline constexpr bool has_sanitizer = false;
#endif

inline bool on_emulated_gpu() { return std::string_view(Space::name()) == "Emulated"; }

/// Whether queued work runs only when a wait needs it.
inline bool has_late_streams() {
  const std::string order = detail::environment_text("COHORT_EMULATED_STREAMS");
  return on_emulated_gpu() && (order.empty() || order == "late");
}

template <class Rank1>
std::vector<typename Rank1::non_const_value_type> to_vector(const Rank1& view) {
  const auto host = create_mirror_view_and_copy(HostSpace(), view);
  return {host.data(), host.data() + host.size()};
}

template <class T>
View<T*> to_view(const std::vector<T>& values) {
  const View<T*> view("values", values.size());
  const auto host = create_mirror_view(view);
  std::copy(values.begin(), values.end(), host.data());
  deep_copy(view, host);
  return view;
}

template <class Rank0>
typename Rank0::non_const_value_type value_of(const Rank0& view) {
  return create_mirror_view_and_copy(HostSpace(), view)();
}

/// Matches a callable that throws an Error whose message has all of `parts`.
template <class... Parts>
auto throws_error_with(const Parts&... parts) {
  return testing::ThrowsMessage<Error>(testing::AllOf(testing::HasSubstr(parts)...));
}

/// `launch` must throw in a process of its own. A GPU's own message comes on standard output.
template <class Launch>
void expect_error_in_a_child(const Launch& launch, const std::string& message) {
  const auto child = [&] {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    try {
      launch();
    } catch (const Error& error) {
      std::puts(error.what());
      std::fflush(stdout);
      _exit(3);
    }
  };
  EXPECT_EXIT(child(), testing::ExitedWithCode(3), testing::HasSubstr(message));
}

/// The kernel that `launch` starts must stop with `message`. On a real GPU that ends the context.
template <class Launch>
void expect_to_stop(const Launch& launch, const std::string& message) {
  const auto run = [&] {
    launch();
    fence();
  };
  if (on_gpu && !on_emulated_gpu()) return expect_error_in_a_child(run, message);
  EXPECT_THAT(run, throws_error_with(message));
}

/// For the tests that can run long: the number in the environment variable `name`, or `usual`.
inline int count_from(const char* name, int usual) {
  const std::string text = detail::environment_text(name);
  return text.empty() ? usual : detail::parse_integer(name, text);
}

/// Scatters the bits of its arguments: test data with no pattern that a fault could hide in.
COHORT_INLINE std::uint32_t mix(std::uint64_t a, std::uint64_t b = 0) {
  const std::uint64_t x = (a + 1) * 0x9E3779B97F4A7C15ULL + (b + 1) * 0xC2B2AE3D27D4EB4FULL;
  return static_cast<std::uint32_t>(((x ^ (x >> 29)) * 0xBF58476D1CE4E5B9ULL) >> 32);
}

/// 0 + 1 + ... + (n - 1).
COHORT_INLINE std::int64_t sum_below(std::int64_t n) { return n * (n - 1) / 2; }

/// Expectations that kernels state and the host reads.
class Checks {
 public:
  COHORT_FUNCTION void equal(std::int64_t actual, std::int64_t expected,
                             int line = __builtin_LINE()) const {
    Log& log = log_();
    if (atomic_load(&log.made) == 0) atomic_store(&log.made, 1);
    if (actual == expected || atomic_fetch_inc(&log.failed) != 0) return;
    log.line = line;
    log.actual = actual;
    log.expected = expected;
  }

  COHORT_FUNCTION void that(bool holds, int line = __builtin_LINE()) const {
    equal(holds ? 1 : 0, 1, line);
  }

  /// Succeeds if some check has run since the last call, and none has failed.
  testing::AssertionResult passed() const {
    const Log log = value_of(log_);
    deep_copy(log_, Log{});
    if (log.made == 0) return testing::AssertionFailure() << "no check ran";
    if (log.failed == 0) return testing::AssertionSuccess();
    return testing::AssertionFailure() << log.failed << " checks failed, the first on line "
                                       << log.line << ": " << log.actual << " for " << log.expected;
  }

  bool none_ran() const { return value_of(log_).made == 0; }

 private:
  struct Log {
    int made, failed, line;
    std::int64_t actual, expected;
  };
  View<Log> log_{"checks"};
};

struct Shape {
  static constexpr int automatic = 0;
  static constexpr int widest = 1 << 20;

  int team = 1;
  int lanes = 1;

  Teams policy(int league) const {
    if (team == automatic)
      return lanes == automatic ? Teams(league, AUTO, AUTO) : Teams(league, AUTO, lanes);
    return lanes == automatic ? Teams(league, team, AUTO) : Teams(league, team, lanes);
  }

  /// The nearest shape that runs. `kernel` is what team_size_max takes.
  template <class... Kernel>
  Shape clamped(const Kernel&... kernel) const {
    return {std::min(team, Shape{1, lanes}.policy(1).team_size_max(kernel...)), lanes};
  }

  bool operator==(const Shape&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Shape& shape) {
    return out << "team " << shape.team << " x " << shape.lanes << " lanes (0 is AUTO)";
  }
};

/// Part of a warp, a whole one, just over one, many; and every vector length.
template <class... Kernel>
std::vector<Shape> shapes_for(const Kernel&... kernel) {
  constexpr int any = Shape::automatic;
  constexpr int widest = Shape::widest;
  const std::vector<Shape> wanted{{1, 1},   {2, 1},     {3, 1},      {20, 1},     {32, 1},
                                  {65, 1},  {127, 1},   {33, 2},     {1, 4},      {5, 8},
                                  {24, 16}, {3, 32},    {2, 64},     {7, any},    {any, 1},
                                  {any, 8}, {any, any}, {widest, 1}, {widest, 32}};
  std::vector<Shape> shapes;
  for (const Shape& shape : wanted) {
    const Shape fitted = shape.clamped(kernel...);
    if (std::count(shapes.begin(), shapes.end(), fitted) == 0) shapes.push_back(fitted);
  }
  return shapes;
}

/// Runs a for-kernel that states its own expectations.
template <class Kernel>
void expect_in_every_shape(const Checks& checks, const Kernel& kernel) {
  for (const Shape& shape : shapes_for(kernel, ParallelForTag())) {
    parallel_for("every shape", shape.policy(2), kernel);
    EXPECT_TRUE(checks.passed()) << shape;
  }
}

/// `kernel` is what team_size_max takes.
template <class... Kernel>
Teams teams_of(int league, int team, const Kernel&... kernel) {
  return Shape{team, 1}.clamped(kernel...).policy(league);
}

/// A league that its work hint packs on a GPU, and whose last block is not full. Unused scratch
/// leaves room for only four warps on a multiprocessor, so that a league of modest size counts as
/// large.
inline Teams packed_teams(int lanes) {
  Teams policy(1201, AUTO, lanes);
  policy.set_work_hint(3 * Teams::vector_length_max() / lanes);
  const std::size_t for_a_warp = (policy.team_scratch_max(0) - 4096) / 4;
  return policy.set_scratch_size(0, PerThread(for_a_warp * lanes / Teams::vector_length_max()));
}

/// Runs the tests between initialize and finalize, and tells CTest when they could not run.
inline int run_suite(int argc, char** argv) {
  constexpr int skipped = 77;

  testing::InitGoogleTest(&argc, argv);
  // A forked child has neither OpenMP's threads nor a GPU context, so death tests start afresh.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  if (GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();

  const testing::UnitTest& suite = *testing::UnitTest::GetInstance();
  try {
    initialize(argc, argv);
  } catch (const NoDeviceError& error) {
    std::printf("%s\n[  SKIPPED ] %d tests.\n", error.what(), suite.total_test_count());
    return skipped;
  }
  const int status = RUN_ALL_TESTS();
  finalize();
  return status == 0 && suite.successful_test_count() == 0 ? skipped : status;
}

}  // namespace cohort::test
