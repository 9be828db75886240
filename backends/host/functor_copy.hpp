// The one copy of a functor that all threads of a host launch share.
#pragma once

#include <cohort/core/launch/body.hpp>
#include <cohort/core/macros.hpp>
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

/// Calls `run(body)`, telling the compiler that stores to arrays leave the functor alone.
template <class Body, class Run>
COHORT_HOST_RESTRICT_FUNCTION void run_unaliased(
    const typename Body::functor_type& COHORT_HOST_RESTRICT functor,
    const typename Body::reducer_type& reducer, const Run& run) {
  // It is true already. Seeing the store lets a compiler drop the checks that subview makes outside
  // kernels. unit_tests/standalone/host_optimiser_test.cpp fails if it no longer does.
  inside_kernel = true;
  run(Body{functor, reducer});
}

}  // namespace cohort::detail
