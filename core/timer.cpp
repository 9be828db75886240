#include <cohort/core/timer.hpp>

#include <chrono>

namespace cohort::detail {

using Clock = std::chrono::steady_clock;

void Stopwatch::reset() { start_ = Clock::now().time_since_epoch().count(); }

double Stopwatch::seconds() const {
  const auto passed = Clock::now().time_since_epoch() - Clock::duration(start_);
  return std::chrono::duration<double>(passed).count();
}

}  // namespace cohort::detail
