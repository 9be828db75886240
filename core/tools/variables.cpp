#include <cohort/core/tools/variables.hpp>

#include <cohort/core/tools/listeners.hpp>

#include <vector>

namespace cohort::kokkos_tools::experimental {
namespace {

struct TuningInput {
  std::size_t context;
  VariableValue value;
};

/// The listeners' mutex guards it.
struct TuningVariables {
  std::size_t last_variable = 0;
  std::size_t last_context = 0;
  // The first two are by variable, and the third gives each context's goal.
  std::map<std::size_t, VariableInfo> infos;
  std::map<std::size_t, TuningInput> inputs;
  std::map<std::size_t, std::size_t> goals;
  /// Copies of strings, which tools may read for as long as they run.
  std::vector<Kokkos_Tools_Tuning_String*> candidates;
};

TuningVariables& variables() {
  static auto& kept = *new TuningVariables;  // Never destroyed, since tools have exit handlers.
  return kept;
}

auto lock_variables() { return std::scoped_lock(detail::listeners().mutex); }

void copy_text(std::string_view text, Kokkos_Tools_Tuning_String& to) {
  to[text.copy(to, sizeof(to) - 1)] = '\0';
}

template <auto Event>
std::size_t declare_variable(std::string_view name, const VariableInfo& info) {
  const auto lock = lock_variables();
  const std::size_t id = get_new_variable_id();
  detail::tell<Event>(std::string(name).c_str(), id, &(variables().infos[id] = info));
  return id;
}

template <auto Member, class Number>
SetOrRange range_of(Number lower, Number upper, Number step, bool open_lower, bool open_upper) {
  Kokkos_Tools_ValueRange range{{}, {}, {}, open_lower, open_upper};
  range.lower.*Member = lower;
  range.upper.*Member = upper;
  range.step.*Member = step;
  return {.range = range};
}

}  // namespace

bool have_tuning_tool() { return detail::is_heard<&EventSet::request_output_values>(); }

SetOrRange make_candidate_set(std::size_t size, std::int64_t* values) {
  return {.set = {size, {.int_value = values}}};
}

SetOrRange make_candidate_set(std::size_t size, double* values) {
  return {.set = {size, {.double_value = values}}};
}

SetOrRange make_candidate_set(std::size_t size, const std::string* values) {
  const auto lock = lock_variables();
  auto* const copies = variables().candidates.emplace_back(new Kokkos_Tools_Tuning_String[size]);
  for (std::size_t i = 0; i < size; ++i) copy_text(values[i], copies[i]);
  return {.set = {size, {.string_value = copies}}};
}

SetOrRange make_candidate_range(std::int64_t lower, std::int64_t upper, std::int64_t step,
                                bool open_lower, bool open_upper) {
  return range_of<&Kokkos_Tools_VariableValue_ValueUnion::int_value>(lower, upper, step, open_lower,
                                                                     open_upper);
}

SetOrRange make_candidate_range(double lower, double upper, double step, bool open_lower,
                                bool open_upper) {
  return range_of<&Kokkos_Tools_VariableValue_ValueUnion::double_value>(lower, upper, step,
                                                                        open_lower, open_upper);
}

std::size_t declare_input_type(std::string_view name, const VariableInfo& info) {
  return declare_variable<&EventSet::declare_input_type>(name, info);
}

std::size_t declare_output_type(std::string_view name, const VariableInfo& info) {
  return declare_variable<&EventSet::declare_output_type>(name, info);
}

std::size_t get_new_variable_id() {
  const auto lock = lock_variables();
  return ++variables().last_variable;
}

VariableValue make_variable_value(std::size_t id, std::int64_t value) {
  return {id, {.int_value = value}, nullptr};
}

VariableValue make_variable_value(std::size_t id, double value) {
  return {id, {.double_value = value}, nullptr};
}

VariableValue make_variable_value(std::size_t id, std::string_view value) {
  VariableValue made{id, {.string_value = {}}, nullptr};
  copy_text(value, made.value.string_value);
  return made;
}

std::size_t get_new_context_id() {
  const auto lock = lock_variables();
  return ++variables().last_context;
}

std::size_t get_current_context_id() {
  const auto lock = lock_variables();
  return variables().last_context;
}

void begin_context(std::size_t context) { detail::tell<&EventSet::begin_tuning_context>(context); }

void end_context(std::size_t context) {
  const auto lock = lock_variables();
  TuningVariables& all = variables();
  VariableValue achieved{};
  if (const auto goal = all.goals.extract(context); goal && all.inputs.contains(goal.mapped())) {
    achieved = all.inputs[goal.mapped()].value;
  }
  std::erase_if(all.inputs, [&](const auto& input) { return input.second.context == context; });
  if (context == all.last_context && context != 0) --all.last_context;
  detail::tell<&EventSet::end_tuning_context>(context, achieved);
}

void set_input_values(std::size_t context, std::size_t count, VariableValue* values) {
  const auto lock = lock_variables();
  for (std::size_t i = 0; i < count; ++i) {
    values[i].metadata = &variables().infos[values[i].type_id];
    variables().inputs[values[i].type_id] = {context, values[i]};
  }
}

void request_output_values(std::size_t context, std::size_t count, VariableValue* values) {
  if (!have_tuning_tool()) return;
  const auto lock = lock_variables();
  std::vector<VariableValue> inputs;
  inputs.reserve(variables().inputs.size());
  for (const auto& [id, input] : variables().inputs) inputs.push_back(input.value);
  for (std::size_t i = 0; i < count; ++i)
    values[i].metadata = &variables().infos[values[i].type_id];
  detail::tell<&EventSet::request_output_values>(context, inputs.size(), inputs.data(), count,
                                                 values);
}

void declare_optimization_goal(std::size_t context, const OptimizationGoal& goal) {
  const auto lock = lock_variables();
  variables().goals[context] = goal.type_id;
  detail::tell<&EventSet::declare_optimization_goal>(context, goal);
}

}  // namespace cohort::kokkos_tools::experimental
