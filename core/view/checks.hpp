// What a checked build (COHORT_CHECKS) tests at each use of a View's elements.
#pragma once

#include <cohort/core/base/error.hpp>
#include <cohort/core/base/spaces.hpp>

#include <cstddef>
#include <string_view>

namespace cohort::detail {

/// A View's label inside the View itself, where kernels can read it too.
struct ShortLabel {
  char text[48] = "(unlabelled)";

  ShortLabel() = default;
  explicit ShortLabel(std::string_view label);
};

[[gnu::noinline]] COHORT_INLINE void stop_for_index(ShortLabel label, int dimension,
                                                    long long index, unsigned long long extent) {
  COHORT_STOP_KERNEL(
      "cohort: index %lld is out of bounds in dimension %d of the View %s, whose extent is %llu.\n",
      index, dimension, label.text, extent);
}

[[gnu::noinline]] COHORT_INLINE void stop_for_use(ShortLabel label, const char* fault) {
  COHORT_STOP_KERNEL("cohort: the View %s %s.\n", label.text, fault);
}

COHORT_FORCEINLINE void check_index(const ShortLabel& label, int dimension, std::ptrdiff_t index,
                                    std::size_t extent) {
  if (static_cast<std::size_t>(index) >= extent) stop_for_index(label, dimension, index, extent);
}

template <MemoryKind Kind, class State, class... Indices>
COHORT_FUNCTION void check_element(const State& view, Indices... indices) {
#if COHORT_DEVICE_PASS
  constexpr bool on_gpu = true;
#else
  const bool on_gpu = views_are_bytes;
#endif
  if (Kind == MemoryKind::host && on_gpu) {
    stop_for_use(view.label,
                 "is in host memory, but a GPU kernel uses it. Copy it to the device with "
                 "create_mirror_view_and_copy");
  }
  if (Kind == MemoryKind::device && !on_gpu) {
    stop_for_use(view.label,
                 "is in device memory, but host code uses it. Copy it to the host with "
                 "create_mirror_view_and_copy");
  }
  [[maybe_unused]] int dimension = 0;
  ((check_index(view.label, dimension, indices, view.extent(dimension)), ++dimension), ...);
  if (view.data == nullptr) stop_for_use(view.label, "has no memory. Construct it with a label");
}

}  // namespace cohort::detail
