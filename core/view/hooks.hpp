// Hooks: functions of a program's own that a View calls on the host when it is copied or moved.
#pragma once

#include <cohort/core/view/view.hpp>

namespace cohort {

/// An argument of View. Each subscriber has the static functions `copy_constructed`,
/// `move_constructed`, `copy_assigned` and `move_assigned`, which take `(View&, const View&
/// other)`.
template <class... Subscribers>
struct SubscribableViewHooks {
  using hooks_policy = SubscribableViewHooks;

  template <class V>
  static void copy_construct([[maybe_unused]] V& self, [[maybe_unused]] const V& other) {
    (Subscribers::copy_constructed(self, other), ...);
  }
  template <class V>
  static void move_construct([[maybe_unused]] V& self, [[maybe_unused]] const V& other) {
    (Subscribers::move_constructed(self, other), ...);
  }
  template <class V>
  static void copy_assign([[maybe_unused]] V& self, [[maybe_unused]] const V& other) {
    (Subscribers::copy_assigned(self, other), ...);
  }
  template <class V>
  static void move_assign([[maybe_unused]] V& self, [[maybe_unused]] const V& other) {
    (Subscribers::move_assigned(self, other), ...);
  }
};

template <class T>
inline constexpr bool is_hooks_policy_v = detail::HooksPolicy<T>;
template <class T>
struct is_hooks_policy : std::bool_constant<is_hooks_policy_v<T>> {};

namespace detail {

/// The calls are made here, so that View's own copies stay defaulted, and trivial where they can
/// be.
template <class V, class State>
struct HookedState : State {
  using State::State;

  HookedState() = default;
  ~HookedState() = default;
  COHORT_FUNCTION HookedState(const HookedState& other) : State(other) {
    COHORT_IF_ON_HOST((V::hooks_policy::copy_construct(view(), other.view());))
  }
  COHORT_FUNCTION HookedState(HookedState&& other) noexcept : State(static_cast<State&&>(other)) {
    COHORT_IF_ON_HOST((V::hooks_policy::move_construct(view(), other.view());))
  }
  COHORT_FUNCTION HookedState& operator=(const HookedState& other) {
    if (this == &other) return *this;
    State::operator=(other);
    COHORT_IF_ON_HOST((V::hooks_policy::copy_assign(view(), other.view());))
    return *this;
  }
  COHORT_FUNCTION HookedState& operator=(HookedState&& other) noexcept {
    if (this == &other) return *this;
    State::operator=(static_cast<State&&>(other));
    COHORT_IF_ON_HOST((V::hooks_policy::move_assign(view(), other.view());))
    return *this;
  }

 private:
  // A View is its state and nothing else, so the two have one address.
  COHORT_FUNCTION V& view() {
    static_assert(sizeof(V) == sizeof(HookedState));
    return reinterpret_cast<V&>(*this);
  }
  COHORT_FUNCTION const V& view() const { return reinterpret_cast<const V&>(*this); }
};

}  // namespace detail
}  // namespace cohort
