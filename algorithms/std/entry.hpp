// Makes the public overloads of a standard algorithm from its one implementation.
#pragma once

#include <cohort/algorithms/std/range.hpp>

#include <string_view>
#include <type_traits>

namespace cohort::detail::algorithm {

template <class Algorithm, class... Args>
concept Takes = requires(const Args&... args) { Algorithm::run(args...); };

/// Turns the next `Ranges` Views or pairs of iterators into a Range each, and then calls the
/// algorithm. `Done` is what has been turned so far.
template <class Algorithm, int Ranges, class On, class... Done>
struct Gather {
  template <class Iterator>
  using Next = Gather<Algorithm, Ranges - 1, On, Done..., Range<Iterator>>;

  template <AnyStridedView V, class... Rest>
    requires(Ranges > 0)
  COHORT_FORCEINLINE static auto call(const On& on, const Done&... done, const V& view,
                                      const Rest&... rest) {
    return Next<IteratorOf<V>>::call(on, done..., algorithm::rest_of(on, view), rest...);
  }

  template <IsIterator Iterator, class... Rest>
    requires(Ranges > 0)
  COHORT_FORCEINLINE static auto call(const On& on, const Done&... done, const Iterator& first,
                                      const Iterator& last, const Rest&... rest) {
    return Next<Iterator>::call(on, done..., algorithm::between(on, first, last), rest...);
  }

  template <class... Rest>
  COHORT_FORCEINLINE static auto call(const On& on, const Done&... done, const Rest&... rest) {
    constexpr bool fits = Ranges == 0 && Takes<Algorithm, On, Done..., Rest...>;
    static_assert(fits,
                  "cohort: after its execution space or team, this algorithm takes the arguments "
                  "of its namesake in std, with a View or two iterators of one type for a range");
    if constexpr (fits) return Algorithm::run(on, done..., rest...);
  }
};

template <class Algorithm, int Ranges, class Space, class... Args>
auto call_on_space(const char* name, std::string_view label, const Space& space,
                   const Args&... args) {
  using Call = Gather<Algorithm, Ranges, OnSpace<Space>>;
  const OnSpace<Space> on(name, label, space);
  if constexpr (std::is_void_v<decltype(Call::call(on, args...))>) {
    Call::call(on, args...);
    on.finish();
  } else {
    auto result = Call::call(on, args...);
    on.finish();
    return result;
  }
}

}  // namespace cohort::detail::algorithm

/// In namespace cohort: publishes `detail::algorithm::name(on, ...)`, whose first `ranges`
/// arguments are Ranges.
#define COHORT_ALGORITHM(name, ranges)                                                       \
  namespace detail::algorithm {                                                              \
  struct name##_overloads {                                                                  \
    template <class... Args>                                                                 \
    COHORT_FORCEINLINE static auto run(const Args&... args)                                  \
        -> decltype(algorithm::name(args...)) {                                              \
      return algorithm::name(args...);                                                       \
    }                                                                                        \
  };                                                                                         \
  }                                                                                          \
  template <AnyExecutionSpace Space, class... Args>                                          \
  auto name(std::string_view label, const Space& space, const Args&... args) {               \
    return detail::algorithm::call_on_space<detail::algorithm::name##_overloads, ranges>(    \
        "cohort::" #name, label, space, args...);                                            \
  }                                                                                          \
  template <AnyExecutionSpace Space, class... Args>                                          \
  auto name(const Space& space, const Args&... args) {                                       \
    return cohort::name(std::string_view(), space, args...);                                 \
  }                                                                                          \
  template <TeamMember Member, class... Args>                                                \
  COHORT_FORCEINLINE auto name(const Member& team, const Args&... args) {                    \
    using On = detail::algorithm::OnTeam<Member>;                                            \
    return detail::algorithm::Gather<detail::algorithm::name##_overloads, ranges, On>::call( \
        On{"cohort::" #name, team}, args...);                                                \
  }                                                                                          \
  static_assert(true)
