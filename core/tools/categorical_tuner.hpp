// Lets a tuning tool choose one of a list of values of any type.
#pragma once

#include <cohort/core/tools/variables.hpp>

#include <vector>

namespace cohort::detail {

/// Declares an output whose candidates are the numbers below `count`, and returns its id.
std::size_t declare_choice(std::string_view name, std::size_t count);
/// Begins the context, and returns the tool's choice.
std::size_t request_choice(std::size_t context, std::size_t id, std::size_t count);

}  // namespace cohort::detail

namespace cohort::kokkos_tools::experimental {

/// The tool judges a choice by the work between `begin` and `end`. With no tool it is the first.
template <class Choice>
class CategoricalTuner {
 public:
  /// Throws Error if there are no choices.
  CategoricalTuner(std::string_view name, std::vector<Choice> choices)
      : choices_(static_cast<std::vector<Choice>&&>(choices)),
        id_(detail::declare_choice(name, choices_.size())) {}

  /// Throws Error if the tool's answer is none of the choices.
  const Choice& begin() {
    context_ = get_new_context_id();
    return choices_[detail::request_choice(context_, id_, choices_.size())];
  }
  void end() { end_context(context_); }

 private:
  std::vector<Choice> choices_;
  std::size_t id_;
  std::size_t context_ = 0;
};

template <class Choice>
CategoricalTuner<Choice> make_categorical_tuner(std::string_view name,
                                                const std::vector<Choice>& choices) {
  return {name, choices};
}

}  // namespace cohort::kokkos_tools::experimental
