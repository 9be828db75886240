// Copies and fills inside a kernel, by one thread or by a whole team.
#pragma once

#include <cohort/core/team/nested.hpp>
#include <cohort/core/view/view.hpp>

#include <cstddef>
#include <type_traits>

namespace cohort {
namespace detail {

/// Sets element number n of `to` from a View of the same extents or from a value.
template <class To, class From>
class LocalCopy {
 public:
  COHORT_FORCEINLINE LocalCopy(const To& to, const From& from)
      : to_(to), from_(from), flat_(to.span_is_contiguous()) {
    if constexpr (from_view) {
      static_assert(To::traits::rank == From::traits::rank,
                    "local_deep_copy needs Views of the same rank: take a subview of one.");
      for (std::size_t r = 0; r != To::traits::rank; ++r) {
        if (to.extent(r) != from.extent(r)) [[unlikely]] {
          COHORT_STOP_KERNEL(
              "cohort: local_deep_copy needs Views of the same extents, but extent %d differs.\n",
              static_cast<int>(r));
        }
        flat_ = flat_ && to.stride(r) == from.stride(r);
      }
    }
  }

  COHORT_FORCEINLINE std::size_t count() const { return to_.data() == nullptr ? 0 : to_.size(); }

  COHORT_FORCEINLINE void operator()(std::size_t n) const {
    if constexpr (from_view) {
      to_.data()[offset(to_, n)] = from_.data()[offset(from_, n)];
    } else {
      to_.data()[offset(to_, n)] = from_;
    }
  }

 private:
  static constexpr bool from_view = !std::is_same_v<From, typename To::non_const_value_type>;

  /// Numbers the elements in the order of the destination's layout.
  template <class V>
  COHORT_FORCEINLINE std::size_t offset(const V& view, std::size_t n) const {
    if (flat_) return n;
    constexpr std::size_t rank = To::traits::rank;
    std::size_t result = 0;
    for (std::size_t k = 0; k != rank; ++k) {
      const std::size_t r =
          std::is_same_v<typename To::array_layout, LayoutLeft> ? k : rank - 1 - k;
      result += (k + 1 == rank ? n : n % to_.extent(r)) * view.stride(r);
      n /= to_.extent(r);
    }
    return result;
  }

  const To& to_;
  const From& from_;
  bool flat_;
};

/// `from` itself if it is a View to copy, or else `from` as an element.
template <class To, class From>
COHORT_FORCEINLINE decltype(auto) local_source(const From& from) {
  if constexpr (std::is_convertible_v<const From&, typename To::value_type>) {
    return static_cast<typename To::non_const_value_type>(from);
  } else {
    return from;
  }
}

}  // namespace detail

/// `from` is a View or a value. The calling thread does all the work.
template <class D, class... P, class From>
COHORT_INLINE void local_deep_copy(const View<D, P...>& to, const From& from) {
  const auto& source = detail::local_source<View<D, P...>>(from);
  const detail::LocalCopy<View<D, P...>, std::remove_cvref_t<decltype(source)>> copy(to, source);
  for (std::size_t n = 0; n < copy.count(); ++n) copy(n);
}

/// The whole team calls this, and it waits for the team before and after.
template <class Member, class D, class... P, class From>
COHORT_INLINE void local_deep_copy(const Member& team, const View<D, P...>& to, const From& from) {
  const auto& source = detail::local_source<View<D, P...>>(from);
  const detail::LocalCopy<View<D, P...>, std::remove_cvref_t<decltype(source)>> copy(to, source);
  team.team_barrier();  // Others may still be writing `from` or reading `to`.
  cohort::parallel_for(TeamVectorRange(team, copy.count()), copy);
  team.team_barrier();  // Every thread may now read all of `to`.
}

}  // namespace cohort
