// vector: a DualView of rank 1 with the members of a std::vector.
#pragma once

#include <cohort/containers/dual_view.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <type_traits>
#include <vector>

namespace cohort {

/// Elements, iterators and searches are those of the host's side, and do not sync or mark it.
/// Copies share the elements until one grows, and each has a size of its own.
template <class T, class Space = void>
class vector : public DualView<T*, LayoutLeft, Space> {
  using Dual = DualView<T*, LayoutLeft, Space>;

 public:
  using value_type = T;
  using size_type = std::size_t;
  using pointer = T*;
  using const_pointer = const T*;
  using reference = T&;
  using const_reference = const T&;
  using iterator = T*;
  using const_iterator = const T*;

  vector() = default;
  /// Fills the host's side, and marks it.
  vector(std::size_t count, const T& value = T()) : Dual("Vector", count) {
    this->modify_host();
    assign(count, value);
  }

  COHORT_FORCEINLINE T& operator[](std::size_t i) const { return this->h_view(i); }
  COHORT_FORCEINLINE T& operator()(std::size_t i) const { return this->h_view(i); }
  COHORT_FORCEINLINE std::size_t size() const { return size_; }
  std::size_t max_size() const { return PTRDIFF_MAX / sizeof(T); }
  bool empty() const { return size_ == 0; }

  T* data() const { return this->h_view.data(); }
  T* begin() const { return data(); }
  T* end() const { return data() + size_; }
  const T* cbegin() const { return begin(); }
  const T* cend() const { return end(); }
  T& front() const { return (*this)[0]; }
  T& back() const { return (*this)[size_ - 1]; }

  /// Growing is a DualView's resize: it keeps the marked side, or else the device's, and marks it.
  void reserve(std::size_t count) {
    if (count <= this->span()) return;
    const auto spare = static_cast<std::size_t>(static_cast<double>(count) * overallocation_);
    Dual::resize(count > max_size() ? count : count + spare);
  }
  void resize(std::size_t count) {
    reserve(count);
    size_ = count;
  }
  /// As in Kokkos, and unlike a std::vector's, this overwrites the old elements too.
  void resize(std::size_t count, const T& value) { assign(count, value); }
  /// The share of its size that a vector keeps spare when it grows. At first that is a tenth.
  void set_overallocation(float share) { overallocation_ = std::max(share, 0.0F); }

  /// Fills the host's side if that is marked, or else the device's, and marks it.
  void assign(std::size_t count, T value) {
    resize(count);
    const pair<std::size_t, std::size_t> used(0, count);
    if (this->need_sync_device()) {
      cohort::deep_copy(cohort::subview(this->h_view, used), value);
    } else {
      cohort::deep_copy(cohort::subview(this->d_view, used), value);
      this->modify_device();
    }
  }

  void pop_back() { --size_; }
  void clear() { size_ = 0; }

  // These sync the host's side, and then mark it. They throw for a position outside the vector.

  void push_back(T value) { *open_gap(end(), 1) = value; }
  T* insert(const T* position, const T& value) { return insert(position, 1, value); }
  T* insert(const T* position, std::size_t count, T value) {
    T* const gap = open_gap(position, count);
    std::fill_n(gap, count, value);
    return gap;
  }
  template <std::input_iterator Iterator>
  T* insert(const T* position, Iterator first, Iterator last) {
    this->sync_host();
    const std::vector<T> values(first, last);  // They may be this vector's own.
    T* const gap = open_gap(position, values.size());
    std::copy(values.begin(), values.end(), gap);
    return gap;
  }

  bool is_sorted() const { return std::is_sorted(begin(), end()); }
  /// In a sorted vector, the element that equals `value`, or end().
  T* find(const T& value) const {
    T* const found = std::lower_bound(begin(), end(), value);
    return found != end() && *found == value ? found : end();
  }
  /// In a sorted vector, the first index from `first` to `last` whose element is not below `value`,
  /// or else the last of them that the vector has.
  std::size_t lower_bound(std::size_t first, std::size_t last, const T& value) const {
    if (empty() || std::min(last, size_ - 1) <= first) return last;
    return std::lower_bound(begin() + first, begin() + std::min(last, size_ - 1), value) - begin();
  }

  // These copy whatever the marks say.
  void device_to_host() const { cohort::deep_copy(this->h_view, this->d_view); }
  void host_to_device() const { cohort::deep_copy(this->d_view, this->h_view); }

  void on_host() { this->modify_host(); }
  void on_device() { this->modify_device(); }

 private:
  T* open_gap(const T* position, std::size_t count) {
    if (std::less<>()(position, begin()) || std::less<>()(end(), position)) {
      detail::fail("cohort: a vector cannot insert at a position that is not its own.");
    }
    const auto at = static_cast<std::size_t>(position - begin());
    const std::size_t before = size_;
    this->sync_host();
    this->modify_host();
    resize(detail::add_sizes(before, count));
    // A vector that had no arrays could not be marked, so growing has marked its device's side.
    this->clear_sync_state();
    this->modify_host();
    std::copy_backward(begin() + at, begin() + before, end());
    return begin() + at;
  }

  std::size_t size_ = 0;
  float overallocation_ = 0.1F;
};

}  // namespace cohort
