// Deals a launch's work out to host threads.
#pragma once

#include <cohort/backends/host/host_launch.hpp>
#include <cohort/backends/host/member.hpp>
#include <cohort/core/base/function_ref.hpp>
#include <cohort/core/plan/team_planner.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cohort::detail {

/// A contiguous run of a launch's items.
struct Piece {
  std::size_t index;
  std::uint64_t begin;
  std::uint64_t end;
};

/// The cut depends on the inputs alone, so a reduction by pieces repeats under any schedule.
class Partition {
 public:
  /// `result_bytes` is what the launch keeps for each piece, and limits their number.
  Partition(std::uint64_t items, int most_workers, bool dynamic = false, int chunk_size = 0,
            std::size_t result_bytes = 0);

  std::uint64_t items() const { return items_; }
  std::size_t pieces() const { return pieces_; }
  int workers() const { return workers_; }
  Piece operator[](std::size_t index) const;

 private:
  std::uint64_t items_;
  std::size_t pieces_;
  unsigned chunk_;
  int workers_;
};

// If tasks throw, these wait for the other threads and pass on the first exception.

/// Where a launch with work for only one thread runs. A program's kernel could tell the difference,
/// by asking OpenMP for the number of threads.
enum class SingleWorker : std::uint8_t { on_caller, on_pool };

void run_pieces(const HostLaunch& launch, const Partition& partition, FunctionRef<void(Piece)> task,
                SingleWorker single = SingleWorker::on_caller);

/// Each piece goes to one team, all of whose threads call `task`.
void run_team_pieces(const HostLaunch& launch, const LaunchPlan& plan, const Partition& partition,
                     FunctionRef<void(Piece, const HostTeamContext&)> task, SingleWorker single);

DeviceLimits host_limits(const ThreadPool& pool);

void host_copy(const ThreadPool& pool, void* to, const void* from, std::size_t bytes);
void host_fill(const ThreadPool& pool, void* to, unsigned char byte, std::size_t bytes);

}  // namespace cohort::detail
