#include <cohort/core/profile/records.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

namespace cohort::detail::profile {

double Series::chance(double allowance) const {
  // Timing an operation costs an H100's host about 7 us, which is under 0.5% of this.
  constexpr double always_timed_seconds = 2e-3;
  constexpr double tiny_seconds = 20e-6;
  constexpr std::uint64_t most_checks = 16;
  if (operations <= (timed_ == 0 ? most_checks : 2)) return 1;
  // That many are timed at first, and as many again whenever the count has about tripled, so that
  // an operation that starts out short is not taken to stay so.
  const double expected = std::max(mean(), last_);
  const double checks =
      std::min(allowance, timed_ > 0 && expected < tiny_seconds ? 2.0 : double{most_checks});
  return std::min(
      1.0, std::max(expected / always_timed_seconds, checks / static_cast<double>(operations)));
}

void Series::add(double seconds, double its_chance, bool is_doubtful) {
  if (is_doubtful && its_chance < 1 && seconds > 2 * std::max(mean(), last_)) {
    last_ = seconds;  // The next is then likely to be timed, and is believed.
    return;
  }
  if (timed_++ == 0) {
    first_ = seconds;
    return;
  }
  last_ = seconds;
  // A timed operation also stands for those that were passed over.
  weight_ += 1 / its_chance;
  weighted_seconds_ += seconds / its_chance;
}

double Row::gpu_seconds() const {
  double sum = 0;
  for (const auto& [key, each] : series) sum += each.seconds();
  return sum;
}

bool Row::is_estimate() const {
  return std::ranges::any_of(series, [](const auto& entry) { return entry.second.is_estimate(); });
}

const Series* Row::main_series() const {
  const auto longest_series = std::ranges::max_element(
      series, {}, [](const auto& entry) { return entry.second.seconds(); });
  return series.empty() ? nullptr : &longest_series->second;
}

Series& Row::series_for(std::uint64_t key) {
  constexpr std::size_t most_series = 64;
  if (const auto found = series.find(key); found != series.end()) return found->second;
  return series[series.size() < most_series ? key : 0];
}

void MemoryUse::add(std::int64_t bytes) {
  now += bytes;
  peak = std::max(peak, now);
  if (bytes > 0) ++allocations;
}

void Records::end_run(double seconds) {
  run_seconds = seconds;
  // Only a sample of launches is timed, so one that stalled may stand for more time than there was.
  double& launching = main_seconds[static_cast<std::size_t>(Activity::launch)];
  const double sampled = std::exchange(launching, 0.0);
  launching = std::min(sampled, program_seconds());
}

std::vector<const Row*> Records::rows_of(std::initializer_list<Activity> activities) const {
  std::vector<const Row*> found;
  for (const Activity activity : activities) {
    for (const auto& [key, each] : rows_[static_cast<std::size_t>(activity)]) {
      if (each.calls > 0) found.push_back(&each);
    }
  }
  std::ranges::sort(found, std::greater(), &Row::seconds);
  return found;
}

double Records::gpu_seconds(Activity activity) const {
  double sum = 0;
  for (const auto& [key, each] : rows_[static_cast<std::size_t>(activity)]) {
    sum += each.gpu_seconds();
  }
  return sum;
}

double Records::gpu_whole_seconds() const {
  return std::max(run_seconds, gpu_seconds(Activity::launch) + gpu_seconds(Activity::copy));
}

double Records::program_seconds() const {
  return std::max(
      0.0, run_seconds - std::accumulate(std::begin(main_seconds), std::end(main_seconds), 0.0));
}

}  // namespace cohort::detail::profile
