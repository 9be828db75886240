#include <cohort/core/tools/categorical_tuner.hpp>

#include <cohort/core/base/error.hpp>

#include <forward_list>
#include <mutex>
#include <numeric>

namespace cohort::detail {

std::size_t declare_choice(std::string_view name, std::size_t count) {
  using namespace kokkos_tools::experimental;
  if (count == 0) fail("cohort: the tuner \"%s\" has no choices.", std::string(name).c_str());
  // Never freed, since a tool may read the candidates for as long as it runs.
  static auto& kept = *new std::forward_list<std::vector<std::int64_t>>;
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  std::vector<std::int64_t>& numbers = kept.emplace_front(count);
  lock.unlock();
  std::iota(numbers.begin(), numbers.end(), 0);
  return declare_output_type(name, {kokkos_value_int64, kokkos_value_categorical, kokkos_value_set,
                                    make_candidate_set(count, numbers.data()), nullptr});
}

std::size_t request_choice(std::size_t context, std::size_t id, std::size_t count) {
  using namespace kokkos_tools::experimental;
  begin_context(context);
  VariableValue answer = make_variable_value(id, std::int64_t{0});
  request_output_values(context, 1, &answer);
  const auto choice = static_cast<std::size_t>(answer.value.int_value);
  if (choice < count) return choice;
  end_context(context);
  fail("cohort: the tuning tool chose number %td of a list of %zu.",
       static_cast<std::ptrdiff_t>(choice), count);
}

}  // namespace cohort::detail
