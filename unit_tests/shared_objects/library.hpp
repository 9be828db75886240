// What each of two shared objects, built with hidden visibility, does with Cohort.
#pragma once

#include <cohort/cohort.hpp>

struct Library {
  using Host = cohort::DefaultHostExecutionSpace;
  using Ints = cohort::View<int*, Host>;

  /// Runs a kernel, and then gives the use count of a new View that has one copy.
  int (*count_after_a_kernel)();
  /// Calls `body` in a kernel of one item.
  void (*launch)(void (*body)());
  bool (*is_inside_kernel)();
  /// Whether each thread of a kernel gets a copy of its own from a ScatterView.
  bool (*scatters_into_own_copies)();
  int (*acquire_global_token)();
  void (*release_global_token)(int token);
  /// Makes a launch that is refused.
  void (*launch_backward)();
};

[[gnu::visibility("default")]] Library first_library();
[[gnu::visibility("default")]] Library second_library();
