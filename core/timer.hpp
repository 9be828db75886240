// A stopwatch for the host.
#pragma once

#include <cstdint>

namespace cohort {

/// Runs from its construction. It waits for no kernel, so fence before reading it.
class Timer {
 public:
  Timer() { reset(); }
  void reset();
  double seconds() const;

 private:
  std::int64_t start_ = 0;
};

}  // namespace cohort
