// How the threads of one host team meet.
#pragma once

namespace cohort::detail {

/// What the threads of a team share. Teams of one have none.
class TeamSync;

/// Waits for all of the team. If another of its threads has thrown, this one unwinds instead.
void team_wait(TeamSync& sync);

/// Waits for all of the team, and returns the pointer that each rank passed. What they point to
/// must stay as it is until the next team_wait.
const void* const* team_exchange(TeamSync& sync, int rank, const void* value);

}  // namespace cohort::detail
