// Runs a standard algorithm and its namesake in std on the same input, and compares all they leave.
#pragma once

#include <cohort/algorithms/std_algorithms.hpp>

#include <cstdint>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "support.hpp"

namespace cohort::test {

using Ints = std::vector<int>;
using Strided = View<int*, LayoutStride>;

/// Makes equal keys of distinct values, so that it shows which element won a tie.
struct KeyLess {
  COHORT_FUNCTION bool operator()(int a, int b) const { return a / 64 < b / 64; }
};
struct SameKey {
  COHORT_FUNCTION bool operator()(int a, int b) const { return a / 64 == b / 64; }
};
struct Below {
  int limit;
  COHORT_FUNCTION bool operator()(int x) const { return x < limit; }
};
struct Scramble {
  COHORT_FUNCTION int operator()(int x) const { return 5 * x + 1; }
};

/// Composes maps x -> (2m + 1) x + c, packed as (m, c): it does not commute, and no term is lost.
/// Flipping some bits keeps 0 from being its identity.
struct Compose {
  COHORT_FUNCTION int operator()(int f, int g) const {
    constexpr int flip = 0x1234;
    f ^= flip;
    g ^= flip;
    const int scale = (2 * (g >> 6) + 1) & 0x1FFF;
    const int both = ((2 * (f >> 6) + 1) & 0x1FFF) * scale & 0x1FFF;
    return (both / 2 << 6 | (((f & 63) * scale + g) & 63)) ^ flip;
  }
};

/// Commutes, but has no identity that could be guessed.
struct AddThree {
  COHORT_FUNCTION int operator()(int a, int b) const { return a + b + 3; }
};

enum class InputKind { random, sorted, sorted_but_one };

/// Values from 0 to 255.
inline Ints make_input(int size, InputKind pattern, int seed) {
  Ints values(size);
  for (int i = 0; i < size; ++i) {
    values[i] =
        static_cast<int>(pattern == InputKind::random ? mix(i, seed) % 256 : 256LL * i / size);
  }
  if (pattern == InputKind::sorted_but_one && size > 0)
    values[size - 1 - mix(size, seed) % (size / 2 + 1)] = 0;
  return values;
}

/// A View in a buffer whose other elements are marks that nothing may change.
template <class V>
class Guarded {
 public:
  Guarded(const Ints& values, int stride) : size_(values.size()), stride_(stride) {
    Ints all(size_ * stride_ + 2, mark);
    for (std::size_t i = 0; i < size_; ++i) all[1 + i * stride_] = values[i];
    buffer_ = to_view(all);
  }

  V view() const {
    if constexpr (std::is_same_v<V, Strided>) {
      return V(buffer_.data() + 1, LayoutStride(size_, stride_));
    } else {
      return V(buffer_.data() + 1, size_);
    }
  }

  Ints values() const {
    Ints all = to_vector(buffer_);
    Ints result(size_);
    for (std::size_t i = 0; i < size_; ++i) result[i] = std::exchange(all[1 + i * stride_], mark);
    EXPECT_TRUE(all == Ints(all.size(), mark)) << "an element outside the View was written";
    return result;
  }

 private:
  static constexpr int mark = -77;
  std::size_t size_;
  std::size_t stride_;
  View<int*> buffer_;
};

/// Two positions as one number.
template <class Pair, class A, class B>
COHORT_FUNCTION std::int64_t both(const Pair& found, A first, B second) {
  return (found.first - first) * (std::int64_t{1} << 32) + (found.second - second);
}

/// A case has two inputs of `n` elements: Views `a` and `b`, which start at `x` and `y`. `ours` and
/// `theirs` each give a number. Where std leaves elements unspecified, `theirs` cuts `a` short.
#define ALGORITHM_CASE(Name, ours, theirs)                                          \
  struct Name {                                                                     \
    static constexpr const char* name = #Name;                                      \
    COHORT_ANY_CALLEE                                                               \
    template <class On, class V>                                                    \
    COHORT_FUNCTION static std::int64_t run(const On& on, const V& a, const V& b) { \
      [[maybe_unused]] const auto x = cohort::begin(a), y = cohort::begin(b);       \
      [[maybe_unused]] const int n = a.extent_int(0);                               \
      return ours;                                                                  \
    }                                                                               \
    static std::int64_t expect(Ints& a, Ints& b) {                                  \
      [[maybe_unused]] const auto x = a.begin(), y = b.begin();                     \
      [[maybe_unused]] const int n = static_cast<int>(a.size());                    \
      return theirs;                                                                \
    }                                                                               \
  }

inline std::int64_t cut(Ints& values, Ints::iterator end) {
  values.erase(end, values.end());
  return static_cast<std::int64_t>(values.size());
}

template <class V>
struct Trial {
  const char* name;
  std::int64_t (*expect)(Ints&, Ints&);
  std::function<std::int64_t(const V&, const V&)> run;

  void check(int size, InputKind pattern, int stride) const {
    SCOPED_TRACE(testing::Message() << name << ", size " << size << ", pattern "
                                    << static_cast<int>(pattern) << ", stride " << stride);
    Ints a = make_input(size, pattern, 1);
    Ints b = make_input(size, pattern, 2);
    const Guarded<V> ours_a(a, stride);
    const Guarded<V> ours_b(b, stride);
    const std::int64_t expected = expect(a, b);
    EXPECT_EQ(run(ours_a.view(), ours_b.view()), expected);
    Ints left = ours_a.values();
    left.resize(a.size());
    EXPECT_TRUE(left == a);
    EXPECT_TRUE(ours_b.values() == b);
  }

  void check(std::initializer_list<int> sizes) const {
    for (const int size : sizes) {
      for (const InputKind pattern :
           {InputKind::random, InputKind::sorted, InputKind::sorted_but_one}) {
        check(size, pattern, std::is_same_v<V, Strided> && pattern != InputKind::sorted ? 3 : 1);
      }
    }
  }
};

template <class Case, class V>
Trial<V> on_space() {
  return {Case::name, Case::expect,
          [](const V& a, const V& b) { return Case::run(Space(), a, b); }};
}

/// The largest size takes several host threads or GPU blocks.
template <class V, class... Cases>
void expect_as_std() {
  (on_space<Cases, V>().check({0, 1, 2, 333, 5003}), ...);
  if (!on_emulated_gpu())
    (on_space<Cases, V>().check(on_gpu ? 300'007 : 50'021, InputKind::random, 1), ...);
}

/// One kernel for all the cases. Every lane of the team must get the same answer.
template <class... Cases>
struct TeamCases {
  int which;
  Strided a, b;
  View<std::int64_t*> answers;

  COHORT_FUNCTION void operator()(const Member& team) const {
    int index = 0;
    std::int64_t answer = 0;
    ((answer = index++ == which ? Cases::run(team, a, b) : answer), ...);
    parallel_for(TeamVectorRange(team, answers.size()), [&](int i) { answers(i) = answer; });
  }
};

template <class... Cases>
void expect_as_std_in_teams() {
  TeamCases<Cases...> kernel{};
  for (const Shape wanted : {Shape{1, 1}, Shape{3, 4}, Shape{70, 1}}) {
    const Shape shape = wanted.clamped(kernel, ParallelForTag());
    SCOPED_TRACE(shape);
    kernel.answers = View<std::int64_t*>("answers", shape.team * shape.lanes);
    const auto run = [&](const Strided& a, const Strided& b) {
      kernel.a = a;
      kernel.b = b;
      parallel_for("algorithm", shape.policy(1), kernel);
      const auto answers = to_vector(kernel.answers);
      EXPECT_THAT(answers, testing::Each(answers[0]));
      return answers[0];
    };
    kernel.which = 0;
    for (const Trial<Strided>& trial : {Trial<Strided>{Cases::name, Cases::expect, run}...}) {
      trial.check({0, 1, 333});
      ++kernel.which;
    }
  }
}

}  // namespace cohort::test
