// The barrier of a host team, and how its threads exchange values.
#pragma once

namespace cohort::detail {

/// What the threads of a team share. Teams of one have none.
struct TeamSync;

// Teams of one never make these calls. They are cold and throw nothing, since g++ keeps a value on
// the stack, in loops too, if it lives across a call that is likely or may throw.

/// False if a thread has left the team for good.
[[gnu::cold]] bool try_team_wait(TeamSync& sync) noexcept;

/// For a thread that has returned from its team. It joins the barriers of the others, with a
/// null value, until they have returned too. False as for try_team_wait.
[[gnu::cold]] bool try_end_team(TeamSync& sync, int rank) noexcept;

/// Stores `value` for `rank`, and returns the array of every rank's.
[[gnu::cold]] const void* const* team_post(TeamSync& sync, int rank, const void* value) noexcept;

/// Throws TeamAbandoned.
[[gnu::cold, noreturn]] void leave_abandoned_team();

/// Waits for all of the team. If another of its threads has thrown, this one unwinds instead.
[[gnu::always_inline]] inline void team_wait(TeamSync& sync) {
  if (!try_team_wait(sync)) leave_abandoned_team();
}

/// What a thread passed to team_exchange. If it had returned, the caller unwinds instead.
template <class Value>
[[gnu::always_inline]] inline const Value& exchanged_value(const void* pointer) {
  if (pointer == nullptr) leave_abandoned_team();
  return *static_cast<const Value*>(pointer);
}

/// Waits for all of the team, and returns the pointer that each rank passed. What they point to
/// must stay as it is until the next team_wait.
[[gnu::always_inline]] inline const void* const* team_exchange(TeamSync& sync, int rank,
                                                               const void* value) {
  const void* const* const all = team_post(sync, rank, value);
  team_wait(sync);
  return all;
}

}  // namespace cohort::detail
