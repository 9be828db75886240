#include <cohort/backends/host/graph/replay_region.hpp>

#include <cohort/backends/host/arena.hpp>
#include <cohort/backends/host/graph/recorded_launch.hpp>

#include <atomic>
#include <cstdint>
#include <exception>
#include <thread>
#include <vector>

namespace cohort::detail {

constinit thread_local const ThreadPool* replay_pool = nullptr;

namespace {

template <class Done>
void spin_until(const Done& is_done) {
  // Spinning is quickest while each thread has a core. Beyond that it only delays the others.
  constexpr int spins_before_yielding = 20'000;
  for (int spins = 0; !is_done();) {
    spins < spins_before_yielding ? void(++spins) : std::this_thread::yield();
  }
}

/// Thread 0 makes the launches. The barrier between two kernels is in two halves: it posts a kernel
/// to the others, and then waits until each has marked it as finished.
class ReplayRegion final : public ThreadTask {
 public:
  ReplayRegion(const ThreadPool& pool, FunctionRef<void()> launches)
      : pool_{pool.instance, pool.size, run_kernel}, launches_(launches), finished_(pool.size) {}

  void operator()(int thread) const override { thread == 0 ? lead() : follow(thread); }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  /// The kernel's number is in the high half, and the threads that it uses in the low half. One
  /// word has both, since a thread that is left out may read it while the next kernel is posted.
  using Ticket = std::uint64_t;
  static constexpr Ticket region_ends = ~Ticket{0};

  struct alignas(false_sharing_bytes) Posted {
    std::atomic<Ticket> ticket{0};
    const ThreadTask* work = nullptr;
    int ranks = 0;
  };

  struct alignas(false_sharing_bytes) Finished {
    std::atomic<Ticket> ticket{0};
  };

  static int threads_of(Ticket ticket) { return static_cast<int>(ticket & UINT32_MAX); }

  void lead() const {
    leading = this;
    replay_pool = &pool_;
    try {
      launches_();
    } catch (...) {
      error_ = std::current_exception();
    }
    replay_pool = nullptr;
    posted_.ticket.store(region_ends, std::memory_order_release);
  }

  void follow(int thread) const {
    Finished& mine = finished_[thread];
    for (Ticket seen = 0;;) {
      const Ticket last = seen;
      spin_until([&] { return (seen = posted_.ticket.load(std::memory_order_acquire)) != last; });
      if (seen == region_ends) return;
      if (thread >= threads_of(seen)) continue;
      run_share(thread, threads_of(seen));
      mine.ticket.store(seen, std::memory_order_release);
    }
  }

  void run_share(int thread, int threads) const {
    const ThreadTask& work = *posted_.work;
    const int ranks = posted_.ranks;
    for (int rank = thread; rank < ranks; rank += threads) work(rank);
  }

  /// As ThreadPool::run. All threads are running, so a launch of few ranks wakes no more than it
  /// uses.
  static bool run_kernel(int ranks, int team_size, const ThreadTask* work) {
    const ReplayRegion& region = *leading;
    const auto threads =
        static_cast<int>(smaller(ranks, region.pool_.size / team_size * team_size));
    if (threads == 0) return ranks == 0;
    const Ticket ticket = Ticket{++region.kernels_} << 32 | static_cast<Ticket>(threads);
    region.posted_.work = work;
    region.posted_.ranks = ranks;
    region.posted_.ticket.store(ticket, std::memory_order_release);
    region.run_share(0, threads);
    // Reading all the marks in each pass lets their cache misses overlap.
    spin_until([&] {
      bool all = true;
      for (int thread = 1; thread < threads; ++thread) {
        all &= region.finished_[thread].ticket.load(std::memory_order_acquire) == ticket;
      }
      return all;
    });
    return true;
  }

  static inline constinit thread_local const ReplayRegion* leading = nullptr;

  ThreadPool pool_;
  FunctionRef<void()> launches_;
  mutable std::vector<Finished> finished_;
  mutable Posted posted_;
  mutable std::uint32_t kernels_ = 0;
  mutable std::exception_ptr error_;
};

}  // namespace

void run_in_one_region(const ThreadPool& pool, FunctionRef<void()> launches) {
  if (pool.size == 1 || replay_pool != nullptr) return launches();
  const ReplayRegion region(pool, launches);
  // As one team, since all the threads must run at once.
  if (!pool.run(pool.size, pool.size, &region)) return launches();
  region.rethrow();
}

}  // namespace cohort::detail
