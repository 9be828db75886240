// A launch's copy of its functor, which all of its threads share.
#pragma once

#include <cohort/core/launch/body.hpp>
#include <cohort/core/view/allocation.hpp>

#include <type_traits>

namespace cohort::detail {

/// The Views in the copy are borrowed, so a kernel copies and cuts them without reference counting.
/// A functor that cannot be copied is used where it is.
template <class Functor>
decltype(auto) borrowing_copy(const Functor& functor) {
  if constexpr (std::is_copy_constructible_v<Functor>) {
    const BorrowViews borrow;
    return Functor(functor);  // Made in the caller's object, before `borrow` ends.
  } else {
    return functor;
  }
}

/// Holds a borrowing_copy: on the stack, or on the heap if it is too large for that.
template <class Functor>
class FunctorCopy {
 public:
  explicit FunctorCopy(const Functor& functor) : copy_(detail::borrowing_copy(functor)) {}
  const Functor& get() const { return copy_; }

 private:
  std::conditional_t<std::is_copy_constructible_v<Functor>, Functor, const Functor&> copy_;
};

template <class Functor>
  requires(std::is_copy_constructible_v<Functor> && sizeof(Functor) > most_stack_bytes)
class FunctorCopy<Functor> {
 public:
  explicit FunctorCopy(const Functor& functor)
      : copy_(new Functor(detail::borrowing_copy(functor))) {}
  FunctorCopy(const FunctorCopy&) = delete;
  FunctorCopy& operator=(const FunctorCopy&) = delete;
  ~FunctorCopy() { delete copy_; }
  const Functor& get() const { return *copy_; }

 private:
  const Functor* copy_;
};

}  // namespace cohort::detail
