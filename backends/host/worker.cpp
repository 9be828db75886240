#include <cohort/backends/host/worker.hpp>

#include <cohort/backends/host/host_launch.hpp>

#include <algorithm>
#include <atomic>

namespace cohort::detail {

static_assert(Worker::no_launch < first_ticket);

constinit thread_local Worker this_worker;

namespace {

[[gnu::noinline]] bool take_claim(Worker& worker, std::uint64_t& claim, IfClaimed choice) {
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

}  // namespace

int worker_number(std::uint64_t* claim, int count, IfClaimed choice) noexcept {
  Worker& worker = this_worker;
  if (claim == nullptr) return -1;
  for (const std::uint64_t* held : worker.held) {
    if (held == claim) return worker.rank;
  }
  if (!take_claim(worker, *claim, choice) || worker.threads > count) return -1;
  std::shift_right(std::begin(worker.held), std::end(worker.held), 1);
  worker.held[0] = claim;
  return worker.rank;
}

}  // namespace cohort::detail
