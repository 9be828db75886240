// Several instances of an execution space, whose work may overlap.
#pragma once

#include <cohort/core/base/error.hpp>
#include <cohort/core/base/spaces.hpp>
#include <cohort/core/numerics/number_traits.hpp>

#include <array>
#include <vector>

namespace cohort {
namespace detail {

template <class Space, class Weight>
Space instance_for([[maybe_unused]] const Space& whole, Weight weight) {
  static_assert(detail::is_number<Weight>, "cohort: partition_space takes numbers as weights.");
  if (!(static_cast<double>(weight) >= 0)) {
    fail("cohort: partition_space was given the weight %g. Weights must not be negative.",
         static_cast<double>(weight));
  }
  if constexpr (runs_on_gpu<Space>) {
    return Space::create(whole.device_id());
  } else {
    return Space::create();
  }
}

}  // namespace detail

/// One instance for each weight: a new stream on the GPU of `whole`. Each may use the whole device,
/// or all threads. Throws if a weight is negative.
template <AnyExecutionSpace Space, class... Weights>
std::array<Space, sizeof...(Weights)> partition_space(const Space& whole, Weights... weights) {
  return {detail::instance_for(whole, weights)...};
}

template <AnyExecutionSpace Space, class Weight>
std::vector<Space> partition_space(const Space& whole, const std::vector<Weight>& weights) {
  std::vector<Space> instances;
  instances.reserve(weights.size());
  for (const Weight weight : weights) instances.push_back(detail::instance_for(whole, weight));
  return instances;
}

}  // namespace cohort
