// The data handle of a managed View.
#pragma once

#include <cohort/core/view/accessor.hpp>
#include <cohort/core/view/allocation.hpp>

namespace cohort::detail {

/// A pointer that holds a share in an allocation, under the same rules as a copy of its View.
template <class T>
class SharingPointer {
 public:
  using value_type = T;
  using pointer = T*;
  using reference = T&;

  SharingPointer() = default;
  /// Takes over a share that has been counted already.
  COHORT_FORCEINLINE SharingPointer(T* data, Record adopted = Record::none)
      : data_(data), owner_(adopted) {}
  template <SameElements<T> U>
  COHORT_FORCEINLINE SharingPointer(const SharingPointer<U>& other)
      : SharingPointer(other, other.get()) {}
  /// Another address in the allocation of `other`.
  template <class U>
  COHORT_FORCEINLINE SharingPointer(const SharingPointer<U>& other, T* data)
      : data_(data), owner_(other.owner()) {}

  COHORT_FORCEINLINE T* get() const { return data_; }
  COHORT_FORCEINLINE operator T*() const { return data_; }
  COHORT_FORCEINLINE const Owner& owner() const { return owner_; }

  int use_count() const { return count_of(owner_.record()); }
  std::string get_label() const { return label_of(owner_.record()); }

 private:
  T* data_ = nullptr;
  Owner owner_;
};

}  // namespace cohort::detail
