#include <cohort/backends/host/worker.hpp>

#include <cohort/backends/host/host_launch.hpp>

#include <atomic>

namespace cohort::detail {

static_assert(Worker::no_launch < first_ticket);

constinit thread_local Worker this_worker;

bool take_claim(std::uint64_t& claim, IfClaimed choice) noexcept {
  Worker& worker = this_worker;
  if (worker.ticket == Worker::no_launch || worker.refused == &claim) return false;
  const std::atomic_ref holder(claim);
  // A claim is never given back: it lapses when its launch ends.
  for (std::uint64_t seen = holder.load(); seen != worker.ticket; seen = holder.load()) {
    if (launch_has_ended(seen)) {
      holder.compare_exchange_strong(seen, worker.ticket);
    } else if (choice == IfClaimed::give_up || !wait_for_launch(seen)) {
      worker.refused = &claim;
      worker.deadlocked |= choice == IfClaimed::wait;
      return false;
    }
  }
  return true;
}

}  // namespace cohort::detail
