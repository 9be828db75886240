// A stopwatch for the host.
#pragma once

#include <cstdint>

namespace cohort {
namespace detail {

class Stopwatch {
 public:
  Stopwatch() { reset(); }
  void reset();
  double seconds() const;

 private:
  std::int64_t start_ = 0;
};

}  // namespace detail

/// Runs from its construction or `reset()`, and gives `seconds()`. It waits for no kernel, so fence
/// before reading it. As in Kokkos, it cannot be copied.
class Timer : private detail::Stopwatch {
 public:
  Timer() = default;
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  using Stopwatch::reset, Stopwatch::seconds;
};

}  // namespace cohort
