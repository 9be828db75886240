// What a tool hears, from initialize to finalize. The tests run in order, on one life of the
// library.
#include <Kokkos_Profiling.hpp>
#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/malloc.hpp>

#include "support.hpp"

#ifdef COHORT_ENABLE_GPU
#include <cohort/backends/gpu/runtime/instance.hpp>
#endif

#include <dlfcn.h>

#include <cstdlib>

namespace cohort::test {

struct NameTag {};

struct Nameless {
  COHORT_FUNCTION void operator()(int /*i*/) const {}
  COHORT_FUNCTION void operator()(NameTag /*tag*/, int /*i*/) const {}
};

namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Events = std::vector<std::string>;

template <class Record>
Record take(const char* function) {
  Record taken;
  auto* const found = reinterpret_cast<void (*)(Record*)>(dlsym(RTLD_DEFAULT, function));
  if (found == nullptr) throw Error("The tool's symbols are not global.");
  found(&taken);
  return taken;
}

/// What the tool has heard since the last call.
Events heard() { return take<Events>("recorder_take"); }

/// Tools number the spaces Serial, OpenMP, Cuda and HIP from 0.
Events kernel(const std::string& kind, const std::string& name) {
  const std::string space = Space::name();
  const char* const number = space == "Serial"   ? "0"
                             : space == "OpenMP" ? "1"
                             : space == "HIP"    ? "3"
                                                 : "2";
  return {kind + " " + name + " on " + number, "end " + kind};
}

class Profiling : public testing::Test {
 protected:
  void SetUp() override {
    if (!is_initialized()) GTEST_SKIP() << "There is no device.";
    heard();
  }
};

struct Work {
  COHORT_FUNCTION void operator()(int /*i*/, int& sum) const { ++sum; }
  COHORT_FUNCTION void operator()(int /*i*/, int& sum, bool /*final*/) const { ++sum; }
};
struct Cell {
  COHORT_FUNCTION void operator()(int /*i*/, int /*j*/) const {}
};
struct Entry {
  COHORT_FUNCTION void operator()(int /*i*/, int /*j*/, int& sum) const { ++sum; }
};
struct Mark {
  View<int, SharedHostPinnedSpace> mark;
  COHORT_FUNCTION void operator()(const Member& /*team*/) const { mark() = 7; }
};

#ifdef NVTX_RECORDER
TEST(ProfilingStart, NvtxIsOnOnlyUnderAProfiler) {
  unsetenv("NVTX_INJECTION64_PATH");
  EXPECT_EQ(detail::vendor::find_profiler().push_range, nullptr);

  setenv("NVTX_INJECTION64_PATH", NVTX_RECORDER, 1);
  ASSERT_NE(dlopen(NVTX_RECORDER, RTLD_NOW | RTLD_GLOBAL), nullptr);
  const detail::GpuProfiler profiler = detail::vendor::find_profiler();
  ASSERT_NE(profiler.push_range, nullptr);
  profiler.push_range("range");
  profiler.pop_range();
  EXPECT_EQ(take<std::string>("nvtx_recorder_take"), "range()");
}
#endif

TEST(ProfilingStart, AMissingToolIsNamedAndNothingStarts) {
  setenv("KOKKOS_TOOLS_LIBS", "./No Such Tool.so", 1);
  EXPECT_THAT([] { initialize(); }, throws_error_with("KOKKOS_TOOLS_LIBS", "./No Such Tool.so"));
  EXPECT_FALSE(is_initialized());
  EXPECT_FALSE(Kokkos::Profiling::profileLibraryLoaded());
}

TEST(ProfilingStart, TheFlagWinsAndItsFirstEntryIsLoaded) {
  std::string program = "app";
  std::string flag = "--kokkos-tools-libs=" RECORDER ";./second.so";
  std::string arguments = "--kokkos-tools-args=-v";
  char* argv[] = {program.data(), flag.data(), arguments.data(), nullptr};
  int argc = 3;
  try {
    initialize(argc, argv);
  } catch (const NoDeviceError& error) {
    GTEST_SKIP() << error.what();
  }
  EXPECT_EQ(argc, 1);
  EXPECT_THAT(heard(), ElementsAre("init 20240906", "argument app", "argument -v"));
  EXPECT_TRUE(Kokkos::Profiling::profileLibraryLoaded());
}

TEST_F(Profiling, FlatLaunchesAreOneEventEach) {
  parallel_for(std::string_view("100%s and more", 5), 3, Nameless{});
  EXPECT_EQ(heard(), kernel("for", "100%s"));
  int sum = 0;
  parallel_reduce("sum", 1000, Work{}, sum);
  EXPECT_EQ(heard(), kernel("reduce", "sum"));
  EXPECT_EQ(sum, 1000);
  parallel_scan("prefix", 500, Work{}, sum);
  EXPECT_EQ(heard(), kernel("scan", "prefix"));
  EXPECT_EQ(sum, 500);
  parallel_for("grid", MDRangePolicy<Rank<2>>({0, 0}, {2, 3}), Cell{});
  EXPECT_EQ(heard(), kernel("for", "grid"));
}

TEST_F(Profiling, ATeamKernelHasFinishedWhenItsEventEnds) {
  const Mark functor{View<int, SharedHostPinnedSpace>("mark")};
  heard();
  parallel_for("teams", Teams(1, 1).set_scratch_size(1, PerTeam(1 << 20)), functor);
  EXPECT_EQ(functor.mark(), 7);
  EXPECT_EQ(heard(), kernel("for", "teams"));
}

TEST_F(Profiling, ARaggedReduceIsOneEventThoughALongRowTakesTwoKernels) {
  const RaggedPolicy rows(to_view<int>({0, 1, 200'001}));
  const View<int*> totals("totals", 2);
  parallel_reduce("first", rows, Entry{}, PerRow(totals));
  heard();
  parallel_reduce("rows", rows, Entry{}, PerRow(totals));
  EXPECT_EQ(heard(), kernel("reduce", "rows"));
  EXPECT_THAT(to_vector(totals), ElementsAre(1, 200'000));
}

#ifdef WITH_NATIVE_KERNELS
__global__ void do_nothing() {}

TEST_F(Profiling, ANativeKernelIsAFor) {
  launch("native", NativePolicy(1, 1), do_nothing);
  EXPECT_EQ(heard(), kernel("for", "native"));
}
#endif

#ifdef COHORT_ENABLE_GPU
TEST_F(Profiling, AReduceDoesNotPoll) { EXPECT_FALSE(detail::resolve(nullptr).may_poll()); }
#endif

TEST_F(Profiling, AnUnlabelledKernelIsNamedAfterItsFunctorAndTag) {
  parallel_for(1, Nameless{});
  EXPECT_EQ(heard(), kernel("for", "cohort::test::Nameless"));
  parallel_for(RangePolicy<NameTag>(0, 1), Nameless{});
  EXPECT_EQ(heard(), kernel("for", "cohort::test::Nameless/cohort::test::NameTag"));
}

TEST_F(Profiling, AnExceptionEndsTheEvent) {
  EXPECT_THROW(parallel_for("refused", Teams(1, 1 << 20), Mark{}), Error);
  EXPECT_EQ(heard(), kernel("for", "refused"));
  parallel_for("next", 1, Nameless{});
  EXPECT_EQ(heard(), kernel("for", "next"));
}

TEST_F(Profiling, RegionsNestAndASparePopIsDropped) {
  {
    const ScopedRegion outer("outer");
    Kokkos::Profiling::pushRegion("");
    Kokkos::Profiling::popRegion();
  }
  pop_region();
  EXPECT_THAT(heard(), ElementsAre("push outer", "push (unlabelled)", "pop", "pop"));
}

TEST_F(Profiling, AllocationsComeAndGoWithLabelSizeAndSpace) {
  const std::string space = on_emulated_gpu() ? "Cuda" : Space::memory_space::name();
  {
    const View<int*> view("view", 10);
    const View<int*> empty("empty", 0);
    kokkos_free<HostSpace>(kokkos_malloc<HostSpace>("raw", 3));
  }
  const Events zeroing = kernel("for", "Kokkos::View::initialization [view] via memset");
  EXPECT_THAT(heard(),
              ElementsAre("allocate view 40 " + space, zeroing[0], zeroing[1],
                          "allocate raw 3 Host", "free raw 3 Host", "free view 40 " + space));
}

#ifdef NVTX_RECORDER
TEST_F(Profiling, RegionsAndKernelsAreNvtxRanges) {
  take<std::string>("nvtx_recorder_take");
  push_region("step");
  parallel_for("kernel", 1, Nameless{});
  pop_region();
  EXPECT_EQ(take<std::string>("nvtx_recorder_take"), "step(kernel())");
}
#endif

TEST_F(Profiling, AProgramsCallbackTakesThePlaceOfTheTools) {
  static std::string call;
  static const void* address = nullptr;
  Kokkos::Tools::Experimental::set_allocate_data_callback([](Kokkos_Profiling_SpaceHandle space,
                                                             const char* label, const void* pointer,
                                                             std::uint64_t bytes) {
    call = std::string(space.name) + " " + label + " " + std::to_string(bytes);
    address = pointer;
  });
  void* const block = kokkos_malloc<HostSpace>("mine", 5);
  EXPECT_EQ(address, block);
  Kokkos::Profiling::Experimental::set_allocate_data_callback(nullptr);
  kokkos_free<HostSpace>(kokkos_malloc<HostSpace>("unheard", 6));
  kokkos_free<HostSpace>(block);
  EXPECT_EQ(call, "Host mine 5");
  EXPECT_THAT(heard(), ElementsAre("free unheard 6 Host", "free mine 5 Host"));
}

TEST_F(Profiling, FinalizeClosesOpenRegionsAndIsTheLastEvent) {
  {
    const View<int*> outlives("outlives", 1);
    heard();
    const ScopedRegion region("open");
    finalize();
    EXPECT_THAT(heard(), ElementsAre("push open", "pop", "finalize"));
  }
  EXPECT_THAT(heard(), IsEmpty());
}

}  // namespace
}  // namespace cohort::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  return status == 0 && testing::UnitTest::GetInstance()->skipped_test_count() > 0 ? 77 : status;
}
