// Iterators over Views of rank 1.
#pragma once

#include <cohort/core/view/view.hpp>

#include <cstddef>
#include <string>  // For the iterator tags. <iterator> would bring the streams into Kokkos_Core.hpp.
#include <type_traits>

namespace cohort {
namespace detail {

/// What a kernel holds of a View that a plain pointer cannot walk.
template <class T, class Reference>
struct StridedElements {
  T* data;
  std::ptrdiff_t stride;

  COHORT_FORCEINLINE Reference operator[](std::ptrdiff_t i) const {
    return static_cast<Reference>(data[i * stride]);
  }
  COHORT_FORCEINLINE StridedElements operator+(std::ptrdiff_t i) const {
    return {data + i * stride, stride};
  }
};

struct IteratorAccess;

}  // namespace detail

/// A random-access iterator, which may be used only where its memory can be reached.
/// It owns nothing, but knows where its View ends, so that algorithms can check their ranges.
template <class T, class Memory, bool Strided, bool IsAtomic>
class ViewIterator {
 public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = std::conditional_t<IsAtomic, detail::AtomicReference<T>, T&>;
  using memory_space = Memory;

  ViewIterator() = default;

  template <AnyStridedView V>
  COHORT_FORCEINLINE explicit ViewIterator(const V& view, difference_type index = 0)
      : data_(view.data()),
        stride_(static_cast<difference_type>(view.stride(0))),
        size_(view.data() == nullptr ? 0 : static_cast<difference_type>(view.extent(0))),
        index_(index) {
    static_assert(V::traits::rank == 1,
                  "cohort: iterators and the standard algorithms need a View of rank 1. Take a "
                  "subview, or wrap data() and size() in a new View");
    COHORT_IF_ON_HOST((detail::keep_views_of(view);))
  }

  /// Adds const, or changes the layout. An iterator without strides refuses a stride other than 1.
  template <class U, bool OtherStrided>
    requires(std::is_same_v<const U, T> || std::is_same_v<U, T>)
  COHORT_FORCEINLINE explicit(OtherStrided && !Strided)
      ViewIterator(const ViewIterator<U, Memory, OtherStrided, IsAtomic>& other)
      : data_(other.data_), stride_(other.stride()), size_(other.size_), index_(other.index_) {
    if constexpr (OtherStrided && !Strided) {
      if (stride_ != 1 && size_ > 1) {
        COHORT_STOP_KERNEL("cohort: an iterator of stride %lld cannot become a contiguous one.\n",
                           static_cast<long long>(stride_));
      }
    }
  }

  COHORT_FORCEINLINE reference operator*() const { return (*this)[0]; }
  COHORT_FORCEINLINE pointer operator->() const { return data_ + index_ * stride(); }
  COHORT_FORCEINLINE reference operator[](difference_type n) const {
    return static_cast<reference>(data_[(index_ + n) * stride()]);
  }
  COHORT_FORCEINLINE difference_type stride() const { return Strided ? stride_ : 1; }

  COHORT_FORCEINLINE ViewIterator& operator+=(difference_type n) {
    index_ += n;
    return *this;
  }
  COHORT_FORCEINLINE ViewIterator& operator-=(difference_type n) { return *this += -n; }
  COHORT_FORCEINLINE ViewIterator& operator++() { return *this += 1; }
  COHORT_FORCEINLINE ViewIterator& operator--() { return *this -= 1; }
  COHORT_FORCEINLINE ViewIterator operator++(int) { return ++*this - 1; }
  COHORT_FORCEINLINE ViewIterator operator--(int) { return --*this + 1; }

  COHORT_FORCEINLINE friend ViewIterator operator+(ViewIterator at, difference_type n) {
    return at += n;
  }
  COHORT_FORCEINLINE friend ViewIterator operator+(difference_type n, ViewIterator at) {
    return at += n;
  }
  COHORT_FORCEINLINE friend ViewIterator operator-(ViewIterator at, difference_type n) {
    return at -= n;
  }

  /// The two may come from different subviews of one View.
  COHORT_FORCEINLINE friend difference_type operator-(ViewIterator a, ViewIterator b) {
    const difference_type starts = a.data_ - b.data_;
    return a.index_ - b.index_ + (starts == 0 || a.stride() <= 1 ? starts : starts / a.stride());
  }
  COHORT_FORCEINLINE friend bool operator==(ViewIterator a, ViewIterator b) { return a - b == 0; }
  COHORT_FORCEINLINE friend bool operator<(ViewIterator a, ViewIterator b) { return a - b < 0; }
  COHORT_FORCEINLINE friend bool operator>(ViewIterator a, ViewIterator b) { return a - b > 0; }
  COHORT_FORCEINLINE friend bool operator<=(ViewIterator a, ViewIterator b) { return a - b <= 0; }
  COHORT_FORCEINLINE friend bool operator>=(ViewIterator a, ViewIterator b) { return a - b >= 0; }

 private:
  template <class, class, bool, bool>
  friend class ViewIterator;
  friend struct detail::IteratorAccess;

  T* data_ = nullptr;
  difference_type stride_ = 1;
  difference_type size_ = 0;
  difference_type index_ = 0;
};

namespace detail {

template <class T>
inline constexpr bool is_view_iterator = false;
template <class T, class Memory, bool Strided, bool IsAtomic>
inline constexpr bool is_view_iterator<ViewIterator<T, Memory, Strided, IsAtomic>> = true;

template <class T>
concept IsIterator = is_view_iterator<T>;

template <class Array, bool Const = false, class V = ViewBase<Array>,
          class T = typename V::value_type>
using IteratorOf = ViewIterator<std::conditional_t<Const, const T, T>, typename V::memory_space,
                                !OneOf<typename V::array_layout, LayoutLeft, LayoutRight>,
                                V::memory_traits::is_atomic>;

struct IteratorAccess {
  template <class Iterator>
  COHORT_FORCEINLINE static std::ptrdiff_t index(const Iterator& at) {
    return at.index_;
  }
  template <class Iterator>
  COHORT_FORCEINLINE static std::ptrdiff_t view_size(const Iterator& at) {
    return at.size_;
  }

  /// A plain pointer where that will do, so that Views of many types share their kernels.
  template <class T, class Memory, bool Strided, bool IsAtomic>
  COHORT_FORCEINLINE static auto elements(const ViewIterator<T, Memory, Strided, IsAtomic>& at) {
    if constexpr (Strided || IsAtomic) {
      return StridedElements<T, decltype(*at)>{at.operator->(), at.stride()};
    } else {
      return at.operator->();
    }
  }
};

}  // namespace detail

// Apart, so that Kokkos_Core.hpp can offer them without taking a name such as `distance` from every
// program that says `using namespace Kokkos`.
namespace iterators {

template <AnyStridedView V>
COHORT_FORCEINLINE detail::IteratorOf<V> begin(const V& view) {
  return detail::IteratorOf<V>(detail::base_of(view));
}

template <AnyStridedView V>
COHORT_FORCEINLINE detail::IteratorOf<V> end(const V& view) {
  const auto first = iterators::begin(view);
  return first + detail::IteratorAccess::view_size(first);
}

template <AnyStridedView V>
COHORT_FORCEINLINE auto cbegin(const V& view) {
  return detail::IteratorOf<V, true>(detail::base_of(view));
}

template <AnyStridedView V>
COHORT_FORCEINLINE auto cend(const V& view) {
  return decltype(iterators::cbegin(view))(iterators::end(view));
}

template <class T, class Memory, bool Strided, bool IsAtomic>
COHORT_FORCEINLINE std::ptrdiff_t distance(ViewIterator<T, Memory, Strided, IsAtomic> first,
                                           ViewIterator<T, Memory, Strided, IsAtomic> last) {
  return last - first;
}

}  // namespace iterators
}  // namespace cohort
