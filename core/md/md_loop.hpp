// What every multi-dimensional loop shares: its box, its index types and the call at one point.
// Backends see the dimensions fastest first, and so are written once for both orders.
#pragma once

#include <cohort/core/launch/signature.hpp>
#include <cohort/core/md/md_range_policy.hpp>

#include <utility>

namespace cohort::detail {

struct Axis {
  std::int64_t lower;
  std::uint64_t extent;
};

/// The points of an MD range, with the fastest dimension first.
template <int N>
struct Box {
  Axis axis[N];

  COHORT_FORCEINLINE std::uint64_t points() const {
    std::uint64_t product = 1;
    for (int d = 0; d < N; ++d) product *= axis[d].extent;
    return product;
  }
};

template <std::size_t, class T>
using Repeat = T;

/// The type that the functor takes as its index number `D` of `N`: `Generic` if that is
/// `auto`, and `PolicyIndex` if it is none of the usual integers.
template <class Body, class PolicyIndex, class Generic, std::size_t D, std::size_t N,
          class = std::make_index_sequence<D>, class = std::make_index_sequence<N - 1 - D>,
          class = typename Body::Parts>
struct IndexAt;

template <class Body, class PolicyIndex, class Generic, std::size_t D, std::size_t N,
          std::size_t... Before, std::size_t... After, class... Parts>
struct IndexAt<Body, PolicyIndex, Generic, D, N, std::index_sequence<Before...>,
               std::index_sequence<After...>, TypeList<Parts...>> {
  // TakesIndex says why the index is in braces.
  template <class Index, class... Tag>
  static constexpr bool takes_after =
      requires(const typename Body::functor_type& functor, Exactly<Index> index,
               const Generic& other, Parts&... parts) {
        functor(Tag{}..., static_cast<const Repeat<Before, Generic>&>(other)..., {index},
                static_cast<const Repeat<After, Generic>&>(other)..., parts...);
      };

  template <class Index, class... Others>
  COHORT_FUNCTION static auto first_accepted() {
    using Tag = typename Body::tag_type;
    if constexpr (std::is_void_v<Tag> ? takes_after<Index> : takes_after<Index, Tag>) {
      return std::conditional_t<std::is_integral_v<Index>, Index, PolicyIndex>{};
    } else if constexpr (sizeof...(Others) > 0) {
      return first_accepted<Others...>();
    } else {
      return Generic{};
    }
  }

  using type =
      decltype(first_accepted<PolicyIndex, int, unsigned, std::size_t, short, AnyIntegerType>());
};

template <class Body, class PolicyIndex, class Generic, Iterate Order, class Dimensions>
struct MDLoopOver;

template <class Body, class PolicyIndex, class Generic, Iterate Order, std::size_t... D>
struct MDLoopOver<Body, PolicyIndex, Generic, Order, std::index_sequence<D...>> {
  static constexpr int rank = sizeof...(D);
  static constexpr bool callable = body_accepts<Body, TypeList<Repeat<D, Generic>...>>;

  /// Maps the user's dimension number to its axis in a Box. It is its own inverse.
  COHORT_FORCEINLINE static constexpr std::size_t place(std::size_t d) {
    return Order == Iterate::Left ? d : rank - 1 - d;
  }

  /// As with LoopIndex, loops count in the types that the functor takes.
  template <std::size_t Dimension>
  using FunctorIndex = typename IndexAt<Body, PolicyIndex, Generic, Dimension, rank>::type;
  using Arguments = TypeList<FunctorIndex<D>...>;
  using RowIndex = FunctorIndex<Order == Iterate::Left ? 0 : rank - 1>;
  /// Holds any of the indices.
  using Index =
      std::conditional_t<(std::is_same_v<FunctorIndex<D>, RowIndex> && ...), RowIndex, PolicyIndex>;

  /// One iteration. `at` is the point, by axis, but the fastest index is `i` and not `at[0]`.
  COHORT_FORCEINLINE static void visit(const Body& body, typename Body::value_type& value,
                                       RowIndex i, const Index (&at)[rank]) {
    body.accumulate(value, (place(D) == 0 ? static_cast<FunctorIndex<D>>(i)
                                          : static_cast<FunctorIndex<D>>(at[place(D)]))...);
  }
};

template <class Body, class PolicyIndex, Iterate Order, int N, class Generic = PolicyIndex>
using MDLoop = MDLoopOver<Body, PolicyIndex, Generic, Order, std::make_index_sequence<N>>;

template <class Value>
concept HasLocation =
    requires(Value value) { value.loc; } || requires(Value value) { value.min_loc; };

/// True for MinLoc and its kin. Among equal values a functor keeps the first that it sees, and only
/// the reducer's join prefers the lower location. So a loop must join whenever it jumps backwards.
template <class Body, class Parts = typename Body::Parts>
inline constexpr bool joins_by_location = false;
template <class Body, class... Parts>
inline constexpr bool joins_by_location<Body, TypeList<Parts...>> =
    Body::joins_in_any_order && (HasLocation<Parts> || ...);

/// Calls `run(accumulator)`: with `value`, or if `Separate` with a fresh one that then joins
/// `value`.
COHORT_ANY_CALLEE
template <bool Separate, class Body, class Run>
COHORT_FORCEINLINE void accumulate_run(const Body& body, typename Body::value_type& value,
                                       const Run& run) {
  if constexpr (Separate) {
    auto part = identity_of(body);
    run(part);
    body.join(value, part);
  } else {
    run(value);
  }
}

}  // namespace cohort::detail
