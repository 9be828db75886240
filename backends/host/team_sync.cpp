#include <cohort/backends/host/team_state.hpp>

#include <thread>

namespace cohort::detail {

bool TeamSync::try_wait(bool has_returned) {
  // Spinning is quickest while each thread has a core. Beyond that it only delays the others.
  constexpr int spins_before_yielding = 2000;
  const unsigned current = phase.load(std::memory_order_relaxed);
  const std::uint64_t mine = 1 + (has_returned ? std::uint64_t{1} << 32 : 0);
  const std::uint64_t counts = arrived.fetch_add(mine, std::memory_order_acq_rel) + mine;
  if (static_cast<std::uint32_t>(counts) == values.size()) {
    all_have_returned = counts >> 32 == values.size();
    arrived.store(0, std::memory_order_relaxed);
    phase.store(current + 1, std::memory_order_release);
    return true;
  }
  for (int spins = 0; phase.load(std::memory_order_acquire) == current;) {
    if (spins < spins_before_yielding) {
      ++spins;
    } else if (abandoned.load(std::memory_order_acquire) &&
               phase.load(std::memory_order_acquire) == current) {
      return false;
    } else {
      std::this_thread::yield();
    }
  }
  return true;
}

bool try_team_wait(TeamSync& sync) noexcept { return sync.try_wait(false); }

bool try_end_team(TeamSync& sync, int rank) noexcept {
  sync.values[rank] = nullptr;
  do {
    if (!sync.try_wait(true)) return false;
  } while (!sync.all_have_returned);
  return true;
}

const void* const* team_post(TeamSync& sync, int rank, const void* value) noexcept {
  sync.values[rank] = value;
  return sync.values.data();
}

void leave_abandoned_team() { throw TeamAbandoned{}; }

}  // namespace cohort::detail
