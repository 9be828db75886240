#include <cohort/backends/host/schedule.hpp>

#include <cohort/backends/host/arena.hpp>
#include <cohort/backends/host/team_state.hpp>
#include <cohort/backends/host/thread_claims.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <exception>
#include <utility>
#include <vector>

namespace cohort::detail {
namespace {

/// More than any GPU has, and about a cache's worth.
constexpr std::size_t host_level0_bytes = std::size_t{256} << 10;
/// Hardware prefetches within a page, so threads that share one take lines from each other.
constexpr int page_bytes = 4096;
constexpr std::uint64_t dynamic_pieces_per_worker = 64;
/// Each piece's result has to be initialized and joined, so large ones get fewer pieces.
constexpr std::uint64_t most_result_bytes_per_worker = std::uint64_t{64} << 10;

bool has_spare_pieces(const Partition& partition) {
  return partition.pieces() > static_cast<std::size_t>(partition.workers());
}

/// The state that the threads share during one pass over a launch's pieces.
class Pass {
 public:
  Pass(const HostLaunch& launch, const Partition& partition, int team_size)
      : launch_(launch), partition_(partition), team_size_(team_size), next_(partition.workers()) {}

  /// Worker w starts with piece w, and then takes whichever is next.
  std::size_t next_piece() {
    return failed_.load(std::memory_order_relaxed) ? partition_.pieces()
                                                   : next_.fetch_add(1, std::memory_order_relaxed);
  }

  /// Calls `work(pass, rank)` for each thread. `work` should hold copies: see ThreadWork.
  template <class Work>
  void run(SingleWorker single, const Work& work) {
    const int threads = partition_.workers() * team_size_;
    if (threads == 0) return;
    const ThreadWork<Work> each(work, this, threads);
    if (threads == 1 && (launch_.pool.size == 1 || single == SingleWorker::on_caller)) {
      each(0);
    } else if (!launch_.pool.run(threads, team_size_, &each)) {
      fail(
          "cohort: the kernel %s cannot run: its teams need %d threads, but the OpenMP runtime "
          "gave fewer. Use a smaller team, or raise the runtime's limits.",
          in_quotes(launch_.label).c_str(), team_size_);
    }
    if (error_) std::rethrow_exception(error_);
    if (abandoned_) {
      fail(
          "cohort: in the kernel %s, only some threads of a team reached a collective. "
          "Every thread of the team must make the same calls.",
          in_quotes(launch_.label).c_str());
    }
    if (deadlocked_) {
      fail(
          "cohort: the kernel %s and one on another instance each waited for a ScatterView that "
          "the other was using, so updates may be lost. Give each instance its own ScatterViews.",
          in_quotes(launch_.label).c_str());
    }
  }

 private:
  /// All that another thread reads before it reaches the task, on cache lines of its own. Each line
  /// of this thread's stack that another reads costs both of them a miss.
  template <class Work>
  struct alignas(cache_line_bytes) ThreadWork final : RankWork {
    Work work;
    Pass* pass;
    const HostLaunch* launch;
    std::uint64_t ticket;
    int threads;

    ThreadWork(const Work& each, Pass* owner, int count)
        : work(each),
          pass(owner),
          launch(&owner->launch_),
          ticket(launch->ticket()),
          threads(count) {}

    void operator()(int rank) const override {
      const HostLaunch* const outer = std::exchange(current_launch, launch);
      const bool was_inside = std::exchange(inside_kernel, true);
      // A nested launch keeps the thread's number.
      if (!was_inside) this_worker = {ticket, rank, threads};
      try {
        work(*pass, rank);
      } catch (const TeamAbandoned&) {
        pass->abandoned_ = true;
      } catch (...) {
        if (!pass->failed_.exchange(true)) pass->error_ = std::current_exception();
      }
      if (!was_inside && std::exchange(this_worker, {}).deadlocked) pass->deadlocked_ = true;
      inside_kernel = was_inside;
      current_launch = outer;
    }
  };

  const HostLaunch& launch_;
  const Partition& partition_;
  int team_size_;
  std::atomic<std::size_t> next_;
  std::atomic<bool> failed_{false};
  std::atomic<bool> abandoned_{false};
  std::atomic<bool> deadlocked_{false};
  std::exception_ptr error_;
};

/// Tells a thread's team mates when it leaves, by whatever way.
struct LeaveTeam {
  TeamSync* sync;
  ~LeaveTeam() {
    if (sync != nullptr) sync->abandon();
  }
};

/// Calls `task` on runs of bytes, with as many threads as the length repays.
void for_byte_runs(const ThreadPool& pool, std::size_t bytes, FunctionRef<void(Piece)> task) {
  require_initialized("deep_copy");
  constexpr std::size_t least_per_thread = std::size_t{64} << 10;
  const auto threads = std::clamp<std::size_t>(bytes / least_per_thread, 1, pool.size);
  run_pieces(HostLaunch("deep_copy", pool),
             Partition(bytes, static_cast<int>(threads), false, page_bytes), task);
}

}  // namespace

Partition::Partition(std::uint64_t items, int most_workers, bool dynamic, int chunk_size,
                     std::size_t result_bytes)
    : items_(items), chunk_(std::max(chunk_size, 1)) {
  const std::uint64_t chunks = chunk_ == 1 ? items : divide_up(items, chunk_);
  std::uint64_t most_pieces = most_workers;
  if (dynamic && most_workers > 1) {
    const std::uint64_t each = std::clamp<std::uint64_t>(
        most_result_bytes_per_worker / larger(result_bytes, 1), 1, dynamic_pieces_per_worker);
    most_pieces = chunk_size > 0 && result_bytes == 0 ? chunks : most_pieces * each;
  }
  pieces_ = std::min(chunks, most_pieces);
  workers_ = static_cast<int>(std::min<std::uint64_t>(pieces_, most_workers));
}

Piece Partition::operator[](std::size_t index) const {
  const std::uint64_t chunks = chunk_ == 1 ? items_ : divide_up(items_, chunk_);
  const auto start = [&](std::size_t piece) {
    return piece == pieces_ ? items_ : split_point(chunks, pieces_, piece) * chunk_;
  };
  return {index, start(index), start(index + 1)};
}

void run_pieces(const HostLaunch& launch, const Partition& partition, FunctionRef<void(Piece)> task,
                SingleWorker single) {
  Pass(launch, partition, 1).run(single, [=](Pass& pass, int worker) {
    for (std::size_t piece = worker; piece < partition.pieces(); piece = pass.next_piece()) {
      task(partition[piece]);
      if (!has_spare_pieces(partition)) break;
    }
  });
}

void run_team_pieces(const HostLaunch& launch, const LaunchPlan& plan, const Partition& partition,
                     FunctionRef<void(Piece, const HostTeamContext&)> task, SingleWorker single) {
  const int size = plan.team_size;
  const std::size_t strides[2] = {round_up(plan.pool_bytes[0], page_bytes),
                                  round_up(plan.pool_bytes[1], page_bytes)};
  const Arena level0(strides[0] * partition.workers(), launch.label, ArenaUse::scratch);
  const Arena level1(strides[1] * partition.workers(), launch.label, ArenaUse::scratch);
  const BufferTable table = buffer_table(plan);
  std::vector<TeamSync> teams(size > 1 ? partition.workers() : 0);
  for (TeamSync& team : teams) team.set_size(size);

  TeamSync* const syncs = teams.data();
  char* const pools[2] = {level0.data(), level1.data()};
  const std::size_t carved[2] = {plan.carved_bytes[0], plan.carved_bytes[1]};
  const auto league_size = static_cast<int>(plan.league_size);
  const int vector_length = plan.vector_length;

  Pass(launch, partition, size).run(single, [=, &table](Pass& pass, int thread) {
    const auto team = static_cast<std::size_t>(thread / size);
    const HostTeamContext seat{
        {size > 1 ? syncs + team : nullptr, thread % size, size},
        {{{pools[0] + team * strides[0], carved[0]}, {pools[1] + team * strides[1], carved[1]}},
         &table},
        league_size,
        vector_length};
    const LeaveTeam leave{seat.threads.shared};
    for (std::size_t piece = team; piece < partition.pieces();) {
      task(partition[piece], seat);
      if (!has_spare_pieces(partition)) break;
      if (seat.threads.is_leader()) piece = pass.next_piece();
      seat.threads.broadcast(piece, 0);
    }
  });
}

DeviceLimits host_limits(const ThreadPool& pool) {
  require_initialized("a query of a policy's limits");
  static const auto memory =
      static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return {.threads_per_block = pool.size,
          .threads_per_multiprocessor = pool.size,
          .default_shared_per_block = host_level0_bytes,
          .shared_per_block = host_level0_bytes,
          .memory_bytes = memory};
}

void host_copy(const ThreadPool& pool, void* to, const void* from, std::size_t bytes) {
  for_byte_runs(pool, bytes, [&](Piece run) {
    std::memcpy(static_cast<char*>(to) + run.begin, static_cast<const char*>(from) + run.begin,
                run.end - run.begin);
  });
}

void host_fill(const ThreadPool& pool, void* to, unsigned char byte, std::size_t bytes) {
  for_byte_runs(pool, bytes, [&](Piece run) {
    std::memset(static_cast<char*>(to) + run.begin, byte, run.end - run.begin);
  });
}

}  // namespace cohort::detail
