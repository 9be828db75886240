// Built twice, with LIBRARY_NAME as each of the functions that library.hpp declares.
#include "library.hpp"

#include <cohort/containers/scatter_view.hpp>
#include <cohort/containers/unique_token.hpp>

namespace {

using Host = Library::Host;
using Range = cohort::RangePolicy<Host>;
using GlobalTokens = cohort::UniqueToken<Host, cohort::UniqueTokenScope::Global>;

int count_after_a_kernel() {
  const Library::Ints used("used", 100);
  cohort::parallel_for(Range(0, 100), [=](int i) { used(i) = i; });
  const Library::Ints original("original", 1);
  return Library::Ints(original).use_count();
}

bool scatters_into_own_copies() {
  const Library::Ints target("target", 1);
  const auto scatter = cohort::create_scatter_view(target);
  cohort::parallel_for(Range(0, Host::concurrency()), [=](int /*i*/) { scatter.access()(0) += 1; });
  return scatter.subview()(0) == 1;
}

}  // namespace

Library LIBRARY_NAME() {
  return {count_after_a_kernel,
          [](void (*body)()) { cohort::parallel_for(Range(0, 1), [=](int /*i*/) { body(); }); },
          [] { return cohort::detail::inside_kernel; },
          scatters_into_own_copies,
          [] { return GlobalTokens().acquire(); },
          [](int token) { GlobalTokens().release(token); },
          [] { cohort::parallel_for(Range(1, 0), [](int /*i*/) {}); }};
}
