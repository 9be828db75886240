// Runs the chunks of a launch on a host's threads.
#pragma once

#include <cohort/backends/host/host_launch.hpp>
#include <cohort/backends/host/member.hpp>
#include <cohort/backends/host/partition.hpp>
#include <cohort/core/base/function_ref.hpp>
#include <cohort/core/plan/team_planner.hpp>

namespace cohort::detail {

/// Where a launch with work for only one thread runs. A program's kernel could tell the difference,
/// by asking OpenMP for the number of threads.
enum class SingleThread : std::uint8_t { on_caller, on_pool };

/// Calls `task` for each chunk, and waits. If tasks throw, it rethrows the first exception.
void run_chunks(const HostLaunch& launch, const Partition& partition, FunctionRef<void(Chunk)> task,
                SingleThread single = SingleThread::on_caller);

/// The same, but each chunk goes to one team, all of whose threads call `task`.
void run_team_chunks(const HostLaunch& launch, const LaunchPlan& plan, const Partition& partition,
                     FunctionRef<void(Chunk, const HostTeamContext&)> task, SingleThread single);

}  // namespace cohort::detail
