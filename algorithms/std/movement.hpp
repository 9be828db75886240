// The standard algorithms that take elements to other positions: copy, swap, reverse, rotate.
#pragma once

#include <cohort/algorithms/std/entry.hpp>
#include <cohort/algorithms/std/updates.hpp>
#include <cohort/core/base/swap.hpp>

#include <type_traits>
#include <utility>

namespace cohort {
namespace detail::algorithm {

struct AsRvalue {
  template <class T>
  COHORT_FORCEINLINE T&& operator()(T& element) const {
    return std::move(element);
  }
};

/// A source of rvalues, if `Move` is set and moving a `T` differs from copying it.
template <bool Move, class T, class Elements>
COHORT_FORCEINLINE auto taken(const Elements& elements) {
  if constexpr (Move && !std::is_trivially_copyable_v<T>) {
    return algorithm::mapped(AsRvalue{}, elements);
  } else {
    return elements;
  }
}

/// `to` and `from` have one size, and may overlap.
template <bool Move, class On, class To, class From>
COHORT_FUNCTION void transfer(const On& on, Range<To> to, Range<From> from) {
  using T = typename From::value_type;
  const auto out = to.elements();
  const auto in = algorithm::taken<Move, T>(from.elements());
  if constexpr (std::is_same_v<T, typename To::value_type>) {
    if (algorithm::overlap(from, to)) {
      const T* const target = to.first.operator->();
      const T* const origin = from.first.operator->();
      if (target == origin) return;
      if constexpr (On::is_team) {
        // A team has nowhere to put a copy, so one lane goes in the order that is safe.
        cohort::single(PerTeam(on.team), [&] {
          for (Index k = 0; k < to.size; ++k) {
            const Index i = target < origin ? k : to.size - 1 - k;
            out[i] = in[i];
          }
        });
        on.team.team_barrier();  // The others may now read what it wrote.
      } else {
        const auto buffer = on.template buffer<T>(to.size);
        algorithm::assign(on, to.size, buffer.data(), in);
        algorithm::assign(on, to.size, out, algorithm::taken<Move, T>(buffer.data()));
      }
      return;
    }
  }
  algorithm::assign(on, to.size, out, in);
}

template <bool Move, class On, class I, Place P>
COHORT_FUNCTION auto transfer_forward(const On& on, Range<I> from, const P& place) {
  const auto to = algorithm::range_at(on, place, from.size);
  algorithm::transfer<Move>(on, to, from);
  return to.last();
}

/// `place` is where the destination ends, or a View whose end that is.
template <bool Move, class On, class I, Place P>
COHORT_FUNCTION auto transfer_backward(const On& on, Range<I> from, const P& place) {
  const auto rest = algorithm::rest_of(on, place);
  const auto last = AnyStridedView<P> ? rest.last() : rest.first;
  const Index room = IteratorAccess::index(last);
  if (room < from.size) [[unlikely]] {
    COHORT_STOP_KERNEL(
        "%s: the destination needs %lld elements, but its View has only %lld up to there. Nothing "
        "was written. Use a longer View or a shorter range.\n",
        on.title(), static_cast<long long>(from.size), static_cast<long long>(room));
  }
  const auto to = decltype(rest){last - from.size, from.size};
  algorithm::transfer<Move>(on, to, from);
  return to.first;
}

template <class On, class I, Place P>
COHORT_FUNCTION auto copy(const On& on, Range<I> from, const P& place) {
  return algorithm::transfer_forward<false>(on, from, place);
}

template <class On, Place From, class Count, Place P>
COHORT_FUNCTION auto copy_n(const On& on, const From& from, Count count, const P& place) {
  return algorithm::copy(on, algorithm::counted(on, from, count), place);
}

template <class On, class I, Place P>
COHORT_FUNCTION auto move(const On& on, Range<I> from, const P& place) {
  return algorithm::transfer_forward<true>(on, from, place);
}

template <class On, class I, Place P>
COHORT_FUNCTION auto copy_backward(const On& on, Range<I> from, const P& place) {
  return algorithm::transfer_backward<false>(on, from, place);
}

template <class On, class I, Place P>
COHORT_FUNCTION auto move_backward(const On& on, Range<I> from, const P& place) {
  return algorithm::transfer_backward<true>(on, from, place);
}

template <class On>
COHORT_FORCEINLINE Index checked_shift(const On& on, Index shift, Index size) {
  if (shift < 0) [[unlikely]] {
    COHORT_STOP_KERNEL("%s: the shift is %lld. For a negative one, shift the other way.\n",
                       on.title(), static_cast<long long>(shift));
  }
  return smaller(shift, size);
}

template <class On, class I>
COHORT_FUNCTION I shift_left(const On& on, Range<I> range, Index shift) {
  const Index gone = algorithm::checked_shift(on, shift, range.size);
  return algorithm::move(on, range.part(gone, range.size), range.first);
}

template <class On, class I>
COHORT_FUNCTION I shift_right(const On& on, Range<I> range, Index shift) {
  const Index gone = algorithm::checked_shift(on, shift, range.size);
  return algorithm::move_backward(on, range.part(0, range.size - gone), range.last());
}

template <class T, class A, class B>
struct Swap {
  struct Both {
    T a, b;
  };
  A a;
  B b;

  COHORT_FORCEINLINE Both load(Index i) const { return {T(std::move(a[i])), T(std::move(b[i]))}; }
  COHORT_FORCEINLINE void store(Index i, Both both) const {
    a[i] = std::move(both.b);
    b[i] = std::move(both.a);
  }
};

/// For elements with a kokkos_swap of their own.
template <class T, class A, class B>
  requires swap_lookup::HasOwnSwap<decltype(std::declval<A>()[0]), decltype(std::declval<B>()[0])>
struct Swap<T, A, B> {
  A a;
  B b;

  COHORT_FORCEINLINE Nothing load(Index /*i*/) const { return {}; }
  COHORT_FORCEINLINE void store(Index i, Nothing /*loaded*/) const { kokkos_swap(a[i], b[i]); }
};

template <class T, class On, class A, class B>
COHORT_FUNCTION void swap_elements(const On& on, Index size, const A& a, const B& b) {
  algorithm::run_update(on, size, Swap<T, A, B>{a, b});
}

template <class On, class I, Place P>
COHORT_FUNCTION auto swap_ranges(const On& on, Range<I> a, const P& place) {
  const auto b = algorithm::range_apart(on, place, a);
  algorithm::swap_elements<typename I::value_type>(on, a.size, a.elements(), b.elements());
  return b.last();
}

template <class On, class I>
COHORT_FUNCTION void reverse(const On& on, Range<I> range) {
  algorithm::swap_elements<typename I::value_type>(
      on, range.size / 2, range.elements(), algorithm::reversed(range.elements(), range.size));
}

template <class On, class I, Place P>
COHORT_FUNCTION auto reverse_copy(const On& on, Range<I> from, const P& place) {
  const auto to = algorithm::range_apart(on, place, from);
  algorithm::assign(on, to.size, to.elements(), algorithm::reversed(from.elements(), from.size));
  return to.last();
}

/// Three reversals move no more bytes than a trip through a buffer does, and need no memory.
template <class On, IsIterator I>
COHORT_FUNCTION I rotate(const On& on, I first, I middle, I last) {
  const auto head = algorithm::between(on, first, middle);
  const auto tail = algorithm::between(on, middle, last);
  const auto whole = algorithm::between(on, first, last);
  if (head.size > 0 && tail.size > 0) {
    algorithm::reverse(on, head);
    algorithm::reverse(on, tail);
    algorithm::reverse(on, whole);
  }
  return first + tail.size;
}

template <class On, AnyStridedView V>
COHORT_FUNCTION auto rotate(const On& on, const V& view, Index middle) {
  const auto first = cohort::begin(view);
  return algorithm::rotate(on, first, first + middle, cohort::end(view));
}

template <class On, IsIterator I, Place P>
COHORT_FUNCTION auto rotate_copy(const On& on, I first, I middle, I last, const P& place) {
  const auto head = algorithm::between(on, first, middle);
  const auto tail = algorithm::between(on, middle, last);
  const auto to = algorithm::range_apart(on, place, algorithm::between(on, first, last));
  algorithm::assign_chained(on, to, tail.elements(), tail.size, head.elements());
  return to.last();
}

template <class On, AnyStridedView V, Place P>
COHORT_FUNCTION auto rotate_copy(const On& on, const V& view, Index middle, const P& place) {
  const auto first = cohort::begin(view);
  return algorithm::rotate_copy(on, first, first + middle, cohort::end(view), place);
}

}  // namespace detail::algorithm

COHORT_ALGORITHM(copy, 1);
COHORT_ALGORITHM(copy_n, 0);
COHORT_ALGORITHM(copy_backward, 1);
COHORT_ALGORITHM(move, 1);
COHORT_ALGORITHM(move_backward, 1);
COHORT_ALGORITHM(shift_left, 1);
COHORT_ALGORITHM(shift_right, 1);
COHORT_ALGORITHM(swap_ranges, 1);
COHORT_ALGORITHM(reverse, 1);
COHORT_ALGORITHM(reverse_copy, 1);
COHORT_ALGORITHM(rotate, 0);
COHORT_ALGORITHM(rotate_copy, 0);

/// Called on the host. It runs on the execution space of the elements' memory.
template <detail::IsIterator A, detail::IsIterator B>
void iter_swap(A a, B b) {
  if (static_cast<const void*>(a.operator->()) == b.operator->()) return;
  cohort::swap_ranges("iter_swap", typename A::memory_space::execution_space(), a, a + 1, b);
}

}  // namespace cohort
