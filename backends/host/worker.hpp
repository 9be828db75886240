// Numbers for the threads of a host kernel, so that each can have data of its own without atomics.
#pragma once

#include <climits>

namespace cohort::detail {

/// The threads of one launch. Launches from several host threads all count from 0, so those that
/// use their numbers take turns. The others pay nothing.
class Crew {
 public:
  explicit Crew(int size) : size_(size) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  /// Waits until no other launch uses its numbers, and returns the crew's size.
  unsigned take_turn();

 private:
  int size_;
};

struct Worker {
  Crew* crew = nullptr;
  int rank = 0;
  /// The crew's size, once this thread knows that it has the turn.
  unsigned numbers = UINT_MAX;
};

inline constinit thread_local Worker this_worker;

[[gnu::cold]] int first_worker_number(int count) noexcept;

/// A number below `count` that no other thread has until this kernel ends. It is -1 outside a
/// kernel, and for all threads of a kernel that has more than `count`.
inline int worker_number(int count) {
  return this_worker.numbers <= static_cast<unsigned>(count) ? this_worker.rank
                                                             : first_worker_number(count);
}

}  // namespace cohort::detail
