// The policy of a tightly nested loop of one to eight dimensions.
#pragma once

#include <cohort/core/array.hpp>
#include <cohort/core/launch/range_policy.hpp>
#include <cohort/core/view/layout.hpp>

#include <climits>

namespace cohort {

/// Which index runs fastest. Default is the one that is contiguous in the space's own layout.
enum class Iterate : std::uint8_t { Default, Left, Right };

/// `Outer` is the order of the tiles, and `Inner` that of the points.
template <unsigned N, Iterate Outer = Iterate::Default, Iterate Inner = Iterate::Default>
struct Rank {
  static_assert(N >= 1 && N <= detail::max_rank, "cohort: Rank takes 1 to 8 dimensions");
  using iteration_pattern = Rank;
  static constexpr int rank = N;
  static constexpr Iterate outer_direction = Outer;
  static constexpr Iterate inner_direction = Inner;
};

namespace detail {

template <unsigned N, Iterate Outer, Iterate Inner>
inline constexpr Trait trait_of<Rank<N, Outer, Inner>> = Trait::rank;

template <Iterate Given, class Space>
inline constexpr Iterate direction_on =
    Given != Iterate::Default                                  ? Given
    : std::is_same_v<typename Space::array_layout, LayoutLeft> ? Iterate::Left
                                                               : Iterate::Right;

/// A constructor's list of `Fewest` to `N` integers, however it is written. The rest are 0.
template <std::size_t N, std::size_t Fewest = N>
struct IndexList {
  Array<std::int64_t, N> values{};

  template <std::convertible_to<std::int64_t>... Each>
  IndexList(Each... each) {
    require_length<sizeof...(Each)>();
    [[maybe_unused]] std::size_t d = 0;
    ((values[d++] = checked_bound<std::int64_t>(each)), ...);
  }
  template <class T, std::size_t Length>
  IndexList(const T (&list)[Length]) {
    require_length<Length>();
    for (std::size_t d = 0; d < Length; ++d) values[d] = checked_bound<std::int64_t>(list[d]);
  }
  template <class T, std::size_t Length>
  IndexList(const Array<T, Length>& list) : IndexList(list.elements) {}
  /// For mixed types in double braces.
  IndexList(const Array<std::int64_t, N>& list) : values(list) {}

 private:
  template <std::size_t Length>
  static void require_length() {
    static_assert(Fewest <= Length && Length <= N,
                  "cohort: give an MDRangePolicy one lower and one upper bound for each dimension "
                  "of its Rank, and at most as many tile extents");
  }
};

}  // namespace detail

/// The points from `lower` to below `upper` in each dimension. One template argument is a Rank, and
/// the others are as for RangePolicy. Tiles order a host's loop; a GPU ignores them. A launch
/// throws Error if an upper bound is below its lower, or a bound does not fit an index type.
// `First` is separate from `Rest` so that only the guides below deduce the arguments.
template <class First, class... Rest>
class MDRangePolicy : public detail::PolicyTraits<First, Rest...> {
 public:
  using traits = detail::PolicyTraits<First, Rest...>;
  using execution_policy = MDRangePolicy;
  using typename traits::execution_space;
  using typename traits::index_type;
  using member_type = index_type;
  using iteration_pattern =
      typename detail::FindTrait<detail::Trait::rank, void, First, Rest...>::type;
  static_assert(!std::is_void_v<iteration_pattern>,
                "cohort: an MDRangePolicy needs one of Rank<1> to Rank<8> among its arguments");
  using range_policy = RangePolicy<First, Rest...>;

  static constexpr int rank = iteration_pattern::rank;
  static constexpr Iterate outer_direction =
      detail::direction_on<iteration_pattern::outer_direction, execution_space>;
  static constexpr Iterate inner_direction =
      detail::direction_on<iteration_pattern::inner_direction, execution_space>;

  static constexpr Iterate Left = Iterate::Left;
  static constexpr Iterate Right = Iterate::Right;

  using array_index_type = std::int64_t;
  using point_type = Array<array_index_type, rank>;
  using tile_type = point_type;

  // Public, as in Kokkos. The library chooses any tile extent that is below 1.
  point_type m_lower{};
  point_type m_upper{};
  tile_type m_tile{};

  MDRangePolicy() = default;

  // In rank 1, a lower bound in braces could be taken for a space's own argument.
  template <std::convertible_to<execution_space> Space =
                std::conditional_t<rank == 1, void, execution_space>>
  MDRangePolicy(const Space& space, const detail::IndexList<rank>& lower,
                const detail::IndexList<rank>& upper, const detail::IndexList<rank, 0>& tile = {})
      : m_lower(lower.values), m_upper(upper.values), m_tile(tile.values), space_(space) {}

  MDRangePolicy(const detail::IndexList<rank>& lower, const detail::IndexList<rank>& upper,
                const detail::IndexList<rank, 0>& tile = {})
      : MDRangePolicy(execution_space(), lower, upper, tile) {}

  template <class... Others>
  MDRangePolicy(const MDRangePolicy<Others...>& other)
      : traits(other),
        m_lower(other.m_lower),
        m_upper(other.m_upper),
        m_tile(other.m_tile),
        space_(other.space()) {}

  const execution_space& space() const { return space_; }

  /// One whole row, which keeps the order of a policy without tiles.
  tile_type tile_size_recommended() const {
    constexpr int fastest = inner_direction == Iterate::Left ? 0 : rank - 1;
    const std::uint64_t row = detail::length_of(m_lower[fastest], m_upper[fastest]);
    tile_type tile{};
    for (array_index_type& extent : tile) extent = 1;
    tile[fastest] = static_cast<int>(detail::smaller(detail::larger(row, 1), INT_MAX));
    return tile;
  }

  /// No tile is too large to launch.
  int max_total_tile_size() const { return INT_MAX; }

 private:
  execution_space space_;
};

template <class L, class U, std::size_t N, class T = int, std::size_t M = 1>
MDRangePolicy(const L (&)[N], const U (&)[N], const T (&)[M] = {}) -> MDRangePolicy<Rank<N>>;
template <class L, class U, std::size_t N, class T = int, std::size_t M = 1>
MDRangePolicy(const DefaultExecutionSpace&, const L (&)[N], const U (&)[N], const T (&)[M] = {})
    -> MDRangePolicy<Rank<N>>;
template <AnyExecutionSpace Space, class L, class U, std::size_t N, class T = int,
          std::size_t M = 1>
  requires(!std::same_as<Space, DefaultExecutionSpace>)
MDRangePolicy(Space, const L (&)[N], const U (&)[N], const T (&)[M] = {})
    -> MDRangePolicy<Space, Rank<N>>;

template <class T, std::size_t N, class... Lists>
MDRangePolicy(Array<T, N>, Lists...) -> MDRangePolicy<Rank<N>>;
template <class T, std::size_t N, class... Lists>
MDRangePolicy(const DefaultExecutionSpace&, Array<T, N>, Lists...) -> MDRangePolicy<Rank<N>>;
template <AnyExecutionSpace Space, class T, std::size_t N, class... Lists>
  requires(!std::same_as<Space, DefaultExecutionSpace>)
MDRangePolicy(Space, Array<T, N>, Lists...) -> MDRangePolicy<Space, Rank<N>>;

}  // namespace cohort
