#include <cohort/core/plan/recommendations.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <map>
#include <mutex>
#include <string>

namespace cohort::detail {
namespace {

struct GivenAnswers {
  std::mutex mutex;
  std::map<std::string, Recommendations, std::less<>> by_functor;
};

GivenAnswers& given_answers() {
  static GivenAnswers& kept = *new GivenAnswers;  // Never destroyed, since static objects launch.
  return kept;
}

/// Spares the launches of most programs the lock.
constinit std::atomic<bool> any_answer_given = false;

std::string_view name_or_empty(const char* functor) { return functor != nullptr ? functor : ""; }

}  // namespace

void add_recommendation(const char* functor, int team_size) {
  if (team_size < 1) return;
  const std::scoped_lock lock(given_answers().mutex);
  Recommendations& given = given_answers().by_functor[std::string(name_or_empty(functor))];
  given.smallest = given.smallest == 0 ? team_size : std::min(given.smallest, team_size);
  if (std::has_single_bit<unsigned>(team_size)) given.powers_of_two |= team_size;
  any_answer_given = true;
}

Recommendations recommendations_for(const char* functor) {
  if (!any_answer_given) return {};
  const std::scoped_lock lock(given_answers().mutex);
  const auto found = given_answers().by_functor.find(name_or_empty(functor));
  return found != given_answers().by_functor.end() ? found->second : Recommendations{};
}

}  // namespace cohort::detail
