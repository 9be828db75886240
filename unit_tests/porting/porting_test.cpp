// What programs written for Kokkos do with its namespace and macros.
#define Function KOKKOS_FUNCTION
#define max(a, b) the program has its own
#include <Kokkos_Core.hpp>
#ifndef max
#error "Kokkos_Core.hpp must give the macro back."
#endif
#undef max

#include <KokkosExp_InterOp.hpp>
#include <Kokkos_Core_fwd.hpp>
#include <Kokkos_Profiling_ProfileSection.hpp>
#include <std_algorithms/Kokkos_ForEach.hpp>
#undef Function

#include "support.hpp"

namespace {

/// Its default value is not the identity of a sum, so a reduce that ignores the trait is wrong.
struct Tally {
  int count = 1000;

  KOKKOS_INLINE_FUNCTION Tally& operator+=(const Tally& other) {
    count += other.count;
    return *this;
  }
};

}  // namespace

namespace Kokkos {

template <>
struct reduction_identity<Tally> {
  KOKKOS_FORCEINLINE_FUNCTION static Tally sum() { return {0}; }
};

inline void deep_copy(Tally& tally, const View<int>& count) {
  Kokkos::deep_copy(tally.count, count);
}

template <class T>
constexpr bool is_found_by_lookup(const T& /*argument*/) {
  return true;
}

}  // namespace Kokkos

namespace {

static_assert(std::is_same_v<Kokkos::View<int*>, cohort::View<int*>>);
static_assert(
    std::is_same_v<Kokkos::Experimental::python_view_type_t<Kokkos::View<int*, Kokkos::Serial>>,
                   Kokkos::View<int*, Kokkos::LayoutRight, Kokkos::HostSpace>>);
template <class... T>
concept LookupReachesKokkos = requires(T... arguments) { (is_found_by_lookup(arguments), ...); };
static_assert(LookupReachesKokkos<Kokkos::View<int*>, Kokkos::Array<int, 2>, Kokkos::pair<int, int>,
                                  Kokkos::complex<float>, Kokkos::half_t, Kokkos::HostSpace,
                                  Kokkos::LayoutLeft, Kokkos::RangePolicy<>,
                                  Kokkos::TeamPolicy<>::member_type>);
static_assert(!LookupReachesKokkos<int>);
static_assert(sizeof(Kokkos::pair<Kokkos::complex<float>, Kokkos::complex<float>>) == 16);

static_assert(Kokkos::reduction_identity<int>::min() == INT_MAX);
static_assert(KOKKOS_VERSION_GREATER_EQUAL(5, 2, 0) && KOKKOS_VERSION_LESS(5, 3, 0));

template <class T>
using CountOf = decltype(T::count);
static_assert(Kokkos::is_detected_exact<int, CountOf, Tally>::value &&
              !Kokkos::is_detected_v<CountOf, int>);

using Execution = Kokkos::DefaultExecutionSpace;
using Memory = Execution::memory_space;

namespace with_directive {
using namespace Kokkos;
static_assert(Experimental::epsilon_v<double> == DBL_EPSILON);
static_assert(Kokkos::ExecutionSpace<Execution> && Kokkos::MemorySpace<Memory>);
}  // namespace with_directive

KOKKOS_IMPL_DISABLE_UNREACHABLE_WARNINGS_PUSH()
KOKKOS_IMPL_DISABLE_UNREACHABLE_WARNINGS_POP()

KERNEL_TEST(Porting, KernelsDeduceArraysAndWorkOnBits) {
  int total = 0;
  Kokkos::parallel_reduce(
      256,
      KOKKOS_LAMBDA(unsigned i, int& sum) {
        const Kokkos::Array terms{Kokkos::popcount(i), Kokkos::countl_zero(i | 256U),
                                  Kokkos::countr_zero(512 * (2 * i + 1)),
                                  Kokkos::bit_cast<int>(static_cast<float>(256 + i)) >> 23};
        for (const int term : terms) sum += term;
      },
      total);
  EXPECT_EQ(total, 256 * (4 + 23 + 9 + 127 + 8));
}

template <class T>
constexpr bool bits_match_the_standards(T x) {
  return Kokkos::countr_zero(x) == std::countr_zero(x) &&
         Kokkos::countr_one(x) == std::countr_one(x) &&
         Kokkos::countl_one(x) == std::countl_one(x) &&
         Kokkos::has_single_bit(x) == std::has_single_bit(x) &&
         Kokkos::bit_floor(x) == std::bit_floor(x) &&
         Kokkos::bit_ceil<T>(x / 2) == std::bit_ceil<T>(x / 2);
}

TEST(Porting, AVolatileLoadReadsItsAddress) {
  volatile int flag = 3;
  EXPECT_EQ(Kokkos::volatile_load(&flag), 3);
}

TEST(Porting, BitFunctionsMatchTheStandards) {
  static_assert(bits_match_the_standards(12U));
  for (std::uint64_t x = 0; x < 256; ++x) {
    EXPECT_TRUE(bits_match_the_standards(static_cast<std::uint8_t>(x))) << x;
    EXPECT_TRUE(bits_match_the_standards(x << 56)) << x;
  }
}

TEST(Porting, ConcurrencyCanBeAskedWithoutAnInstance) {
  EXPECT_EQ(Kokkos::Serial::concurrency(), 1);
  EXPECT_GE(Kokkos::DefaultExecutionSpace::concurrency(), 1);
}

#ifdef KOKKOS_ENABLE_OPENMP
TEST(Porting, KernelsCanIndexByOpenMPsThreadNumber) {
  std::vector<int> visits(Kokkos::OpenMP::concurrency());
  Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::OpenMP>(0, 100000),
                       [&](int) { ++visits.at(omp_get_thread_num()); });
  int total = 0;
  for (const int count : visits) total += count;
  EXPECT_EQ(total, 100000);
}
#endif

KERNEL_TEST(Porting, ReducersStartFromAnIdentitySpecialisedInKokkos) {
  Tally total;
  Kokkos::parallel_reduce(
      100, KOKKOS_LAMBDA(int i, Tally& tally) { tally.count += i; }, Kokkos::Sum<Tally>(total));
  EXPECT_EQ(total.count, 4950);
}

TEST(Porting, AProgramsOverloadJoinsTheLibrarys) {
  const Kokkos::View<int> count("count");
  Kokkos::deep_copy(count, 7);
  Tally tally;
  Kokkos::deep_copy(tally, count);
  EXPECT_EQ(tally.count, 7);
}

/// Cohort has a class of this name too, and an unnamed namespace of its own.
template <class Space>
struct Target {
  struct Tag {};
  Kokkos::View<int, Space> count{"count"};

  KOKKOS_FUNCTION void operator()(Tag /*tag*/, int /*i*/) const { Kokkos::atomic_inc(&count()); }
};

TEST(Porting, AFunctorTemplateMayHoldItsOwnTag) {
  using Functor = Target<Kokkos::DefaultExecutionSpace>;
  const Functor functor;
  Kokkos::parallel_for(Kokkos::RangePolicy<Functor::Tag>(0, 5), functor);
  int count = 0;
  Kokkos::deep_copy(count, functor.count);
  EXPECT_EQ(count, 5);
}

TEST(Porting, HostCodeRunsOnlyTheHostBranch) {
  int host = 0, device = 0;
  KOKKOS_IF_ON_HOST((const int one = 1, two = 2; host = one + two;))
  KOKKOS_IF_ON_DEVICE((device = 1;))
  KOKKOS_IF_ON_HOST(host *= 2;)
  KOKKOS_IF_ON_DEVICE(device = 2;)
  EXPECT_EQ(host, 6);
  EXPECT_EQ(device, 0);
}

TEST(Porting, TypesAreNamedAtCompileTime) {
  constexpr std::string_view name = Kokkos::Impl::TypeInfo<testing::Test>::name();
  EXPECT_EQ(name, "testing::Test");
}

TEST(Porting, BytesAreCopiedToTheDefaultMemoryAndBack) {
  const Kokkos::View<int> middle("middle");
  const int sent = 42;
  int received = 0;
  Kokkos::Impl::DeepCopy<Memory, Kokkos::HostSpace>(middle.data(), &sent, sizeof(int));
  Kokkos::Impl::DeepCopy<Kokkos::HostSpace, Memory>(&received, middle.data(), sizeof(int));
  EXPECT_EQ(received, 42);
}

template <class Matrix>
MDSPAN_INLINE_FUNCTION int last_of_second_row(const Matrix& matrix) {
#if defined(MDSPAN_USE_BRACKET_OPERATOR) && !MDSPAN_USE_BRACKET_OPERATOR && \
    MDSPAN_USE_PAREN_OPERATOR
  return matrix(1, 2);
#else
  return matrix[1, 2];
#endif
}

TEST(Porting, MacrosSayHowAnMdspanIsIndexed) {
  const std::array values{10, 11, 12, 13, 14, 15};
  const Kokkos::mdspan<const int, Kokkos::extents<int, 2, 3>> matrix(values.data());
  EXPECT_EQ(last_of_second_row(matrix), 15);
}

TEST(Porting, AProgramNeedNotKeepTheAlignedPromise) {
  using Promised = Kokkos::View<int*, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Aligned>>;
  const Kokkos::View<int*, Kokkos::HostSpace> whole("whole", 8);
  whole(3) = 7;
  EXPECT_EQ(Promised(whole.data() + 1, 4)(2), 7);
}

#ifdef KOKKOS_IMPL_CUDA_SAFE_CALL
TEST(Porting, AFailedCallOfCudaIsNamed) {
  EXPECT_THAT([] { KOKKOS_IMPL_CUDA_SAFE_CALL(cudaErrorInvalidValue); },
              cohort::test::throws_error_with("cudaErrorInvalidValue failed: invalid argument"));
  EXPECT_GE(Kokkos::Cuda::device_arch(), 700U);
}
#elif defined(KOKKOS_IMPL_HIP_SAFE_CALL)
TEST(Porting, AFailedCallOfHipIsNamed) {
  EXPECT_THAT([] { KOKKOS_IMPL_HIP_SAFE_CALL(hipErrorInvalidValue); },
              cohort::test::throws_error_with("hipErrorInvalidValue failed"));
  EXPECT_GE(Kokkos::HIP::hip_device_prop().warpSize, 32);
}
#endif

}  // namespace
