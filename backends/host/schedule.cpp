#include <cohort/backends/host/schedule.hpp>

#include <cohort/backends/host/team_state.hpp>
#include <cohort/backends/host/thread_claims.hpp>
#include <cohort/core/profile/profiler.hpp>

#include <atomic>
#include <exception>
#include <utility>
#include <vector>

namespace cohort::detail {
namespace {

/// What the threads share while they run one partition. A scan has two of these.
class ParallelRegion {
 public:
  ParallelRegion(const HostLaunch& launch, const Partition& partition, int team_size)
      : launch_(launch),
        partition_(partition),
        team_size_(team_size),
        next_(partition.concurrency()) {}

  /// Thread or team k starts with chunk k, and then takes this one. After a failure there is none.
  std::size_t next_chunk() {
    return failed_.load(std::memory_order_relaxed) ? partition_.size()
                                                   : next_.fetch_add(1, std::memory_order_relaxed);
  }

  /// Calls `work(region, rank)` for each thread. `work` should hold copies: see ThreadWork.
  template <class Work>
  void run(SingleThread single, const Work& work) {
    const int threads = partition_.concurrency() * team_size_;
    if (threads == 0) return;
    if (profile::is_on()) profile::note_host_threads(threads);
    const ThreadWork<Work> each(work, this, threads);
    if (threads == 1 && (launch_.pool.size == 1 || single == SingleThread::on_caller)) {
      each(0);
    } else if (launch_.pool.run == nullptr && team_size_ == 1) {
      // A replay inside a parallel region has fewer threads than its launches were planned for.
      for (int rank = 0; rank < threads; ++rank) each(rank);
    } else if (launch_.pool.run == nullptr || !launch_.pool.run(threads, team_size_, &each)) {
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
  struct alignas(cache_line_bytes) ThreadWork final : ThreadTask {
    Work work;
    ParallelRegion* region;
    const HostLaunch* launch;
    std::uint64_t ticket;
    int threads;

    ThreadWork(const Work& each, ParallelRegion* owner, int count)
        : work(each),
          region(owner),
          launch(&owner->launch_),
          ticket(launch->ticket()),
          threads(count) {}

    void operator()(int rank) const override {
      const HostLaunch* const outer = std::exchange(current_launch, launch);
      const bool was_inside = std::exchange(inside_kernel, true);
      // A nested launch keeps the thread's rank in the outermost one.
      if (!was_inside) kernel_thread = {ticket, rank, threads};
      try {
        work(*region, rank);
      } catch (const TeamAbandoned&) {
        region->abandoned_ = true;
      } catch (...) {
        if (!region->failed_.exchange(true)) region->error_ = std::current_exception();
      }
      if (!was_inside && std::exchange(kernel_thread, {}).deadlocked) region->deadlocked_ = true;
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

/// Tells the rest of a team when a thread leaves it, also by an exception.
struct LeaveTeam {
  TeamSync* sync;
  ~LeaveTeam() {
    if (sync != nullptr) sync->abandoned.store(true, std::memory_order_release);
  }
};

}  // namespace

void run_chunks(const HostLaunch& launch, const Partition& partition, FunctionRef<void(Chunk)> task,
                SingleThread single) {
  ParallelRegion(launch, partition, 1).run(single, [=](ParallelRegion& region, int thread) {
    for (std::size_t chunk = thread; chunk < partition.size(); chunk = region.next_chunk()) {
      task(partition[chunk]);
      if (!partition.has_spare_chunks()) break;
    }
  });
}

void run_team_chunks(const HostLaunch& launch, const LaunchPlan& plan, const Partition& partition,
                     FunctionRef<void(Chunk, const HostTeamContext&)> task, SingleThread single) {
  const int size = plan.team_size;
  const std::size_t strides[2] = {round_up(plan.pool_bytes[0], host_page_bytes),
                                  round_up(plan.pool_bytes[1], host_page_bytes)};
  const Arena level0(strides[0] * partition.concurrency(), launch.label, ArenaUse::scratch);
  const Arena level1(strides[1] * partition.concurrency(), launch.label, ArenaUse::scratch);
  const BufferTable table = buffer_table(plan);
  std::vector<TeamSync> teams(size > 1 ? partition.concurrency() : 0);
  for (TeamSync& team : teams) team.values.resize(size);

  // The threads get copies of these, in place of references to this stack.
  TeamSync* const syncs = teams.data();
  char* const pools[2] = {level0.data(), level1.data()};
  const std::size_t carved[2] = {plan.carved_bytes[0], plan.carved_bytes[1]};
  const auto league_size = static_cast<int>(plan.league_size);
  const int vector_length = plan.vector_length;

  const auto work = [=, &table](ParallelRegion& region, int thread) {
    const auto team = static_cast<std::size_t>(thread / size);
    const HostTeamContext context{
        {size > 1 ? syncs + team : nullptr, thread % size, size},
        {{{pools[0] + team * strides[0], carved[0]}, {pools[1] + team * strides[1], carved[1]}},
         &table},
        league_size,
        vector_length};
    const LeaveTeam leave{context.threads.shared};
    for (std::size_t chunk = team; chunk < partition.size();) {
      task(partition[chunk], context);
      if (!partition.has_spare_chunks()) break;
      if (context.threads.is_leader()) chunk = region.next_chunk();
      context.threads.broadcast(chunk, 0);
    }
  };
  ParallelRegion(launch, partition, size).run(single, work);
}

}  // namespace cohort::detail
