// Variables of a program's own, whose values a tuning tool chooses. With no such tool, they keep
// the values that the program gave. Cohort's own sizes are tuned by TUNED instead.
#pragma once

#include <cohort/core/tools/interface.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace cohort::kokkos_tools::experimental {

using VariableInfo = Kokkos_Tools_VariableInfo;
using VariableValue = Kokkos_Tools_VariableValue;
using SetOrRange = Kokkos_Tools_VariableInfo_SetOrRange;
using OptimizationGoal = Kokkos_Tools_OptimizationGoal;

bool have_tuning_tool();

/// Candidates for a VariableInfo. Numbers must outlive the variable. Strings are copied.
SetOrRange make_candidate_set(std::size_t size, std::int64_t* values);
SetOrRange make_candidate_set(std::size_t size, double* values);
SetOrRange make_candidate_set(std::size_t size, const std::string* values);
SetOrRange make_candidate_range(std::int64_t lower, std::int64_t upper, std::int64_t step,
                                bool open_lower = false, bool open_upper = false);
SetOrRange make_candidate_range(double lower, double upper, double step, bool open_lower = false,
                                bool open_upper = false);

/// Each returns the new variable's id. An input describes the problem, and the tool sets an output.
std::size_t declare_input_type(std::string_view name, const VariableInfo& info);
std::size_t declare_output_type(std::string_view name, const VariableInfo& info);
std::size_t get_new_variable_id();

/// A string is cut to 63 characters.
VariableValue make_variable_value(std::size_t id, std::int64_t value);
VariableValue make_variable_value(std::size_t id, double value);
VariableValue make_variable_value(std::size_t id, std::string_view value);

/// A context is the stretch of work that the tool judges its choices by. Contexts nest, and the id
/// of the innermost is used again once it has ended.
std::size_t get_new_context_id();
std::size_t get_current_context_id();
void begin_context(std::size_t context);
void end_context(std::size_t context);

/// The values describe every request until `context` ends.
void set_input_values(std::size_t context, std::size_t count, VariableValue* values);
/// Lets the tool overwrite `values`.
void request_output_values(std::size_t context, std::size_t count, VariableValue* values);
/// Names the input whose value the tool is given when `context` ends.
void declare_optimization_goal(std::size_t context, const OptimizationGoal& goal);

}  // namespace cohort::kokkos_tools::experimental
