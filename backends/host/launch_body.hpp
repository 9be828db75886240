// The one copy of a functor that all threads of a host launch share.
#pragma once

#include <cohort/core/launch/body.hpp>
#include <cohort/core/macros.hpp>
#include <cohort/core/view/allocation.hpp>

#include <type_traits>

namespace cohort::detail {

/// The Views in the copy are borrowed, so a kernel copies and cuts them without counting.
template <class Functor>
class FunctorCopy {
 public:
  explicit FunctorCopy(const Functor& functor) : copy_((BorrowViews(), functor)) {}
  const Functor& get() const { return copy_; }

 private:
  Functor copy_;
};

template <class Functor>
  requires(std::is_copy_constructible_v<Functor> && sizeof(Functor) > most_stack_bytes)
class FunctorCopy<Functor> {
 public:
  explicit FunctorCopy(const Functor& functor) : copy_(new Functor((BorrowViews(), functor))) {}
  FunctorCopy(const FunctorCopy&) = delete;
  FunctorCopy& operator=(const FunctorCopy&) = delete;
  ~FunctorCopy() { delete copy_; }
  const Functor& get() const { return *copy_; }

 private:
  const Functor* copy_;
};

template <class Functor>
  requires(!std::is_copy_constructible_v<Functor>)
class FunctorCopy<Functor> {
 public:
  explicit FunctorCopy(const Functor& functor) : original_(functor) {}
  const Functor& get() const { return original_; }

 private:
  const Functor& original_;
};

/// Calls `run(body)`, telling the compiler that stores to arrays leave the functor alone.
template <class Body, class Run>
  requires std::is_object_v<typename Body::functor_type>
COHORT_HOST_RESTRICT_FUNCTION void run_unaliased(
    const typename Body::functor_type& COHORT_HOST_RESTRICT functor,
    const typename Body::reducer_type& reducer, const Run& run) {
  inside_kernel = true;  // It is already, but the compiler cannot know.
  run(Body{functor, reducer});
}

/// A plain function has no members to alias.
template <class Body, class Run>
  requires std::is_function_v<typename Body::functor_type>
void run_unaliased(typename Body::functor_type& function,
                   const typename Body::reducer_type& reducer, const Run& run) {
  run(Body{function, reducer});
}

}  // namespace cohort::detail
