// Copies and fills inside a kernel, by one thread or by a whole team.
#pragma once

#include <cohort/core/team/nested.hpp>
#include <cohort/core/view/view.hpp>

namespace cohort {
namespace detail {

/// Sets element number n of `to` from a View of the same extents or from a value.
template <class To, class From>
class LocalCopy {
 public:
  COHORT_FORCEINLINE LocalCopy(const To& to, const From& from)
      : to_(to), from_(from), flat_(HasStrides<To> && to.span_is_contiguous()) {
    if constexpr (from_view) {
      static_assert(To::traits::rank == From::traits::rank,
                    "local_deep_copy needs Views of the same rank: take a subview of one.");
      for (std::size_t r = 0; r != To::traits::rank; ++r) {
        if (to_size(to.extent(r)) != to_size(from.extent(r))) [[unlikely]] {
          COHORT_STOP_KERNEL(
              "cohort: local_deep_copy needs Views of the same extents, but extent %d differs.\n",
              static_cast<int>(r));
        }
        if constexpr (HasStrides<To> && HasStrides<From>) {
          flat_ = flat_ && to_size(to.stride(r)) == to_size(from.stride(r));
        } else {
          flat_ = false;
        }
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
    return nth_offset<typename To::array_layout>(ViewAccess::state(to_), ViewAccess::state(view),
                                                 n);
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
    return as_view(from);
  }
}

}  // namespace detail

/// `from` is a value, or a View of the same extents: others stop the kernel. The calling thread
/// does all the work.
template <AnyView To, class From>
COHORT_INLINE void local_deep_copy(const To& to, const From& from) {
  const auto& target = detail::as_view(to);
  const auto& source = detail::local_source<typename To::traits>(from);
  const detail::LocalCopy copy(target, source);
  for (std::size_t n = 0; n < copy.count(); ++n) copy(n);
}

/// The whole team calls this, and it waits for the team before and after.
template <class Member, AnyView To, class From>
COHORT_INLINE void local_deep_copy(const Member& team, const To& to, const From& from) {
  const auto& target = detail::as_view(to);
  const auto& source = detail::local_source<typename To::traits>(from);
  const detail::LocalCopy copy(target, source);
  team.team_barrier();  // Others may still be writing `from` or reading `to`.
  cohort::parallel_for(TeamVectorRange(team, copy.count()), copy);
  team.team_barrier();  // Every thread may now read all of `to`.
}

}  // namespace cohort
