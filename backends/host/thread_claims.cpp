#include <cohort/backends/host/thread_claims.hpp>

#include <cohort/backends/host/host_launch.hpp>

#include <algorithm>
#include <atomic>
#include <thread>

namespace cohort::detail {

static_assert(KernelThread::no_launch < first_ticket);

constinit thread_local KernelThread kernel_thread;

namespace {

[[gnu::noinline]] bool take_claim(KernelThread& thread, std::uint64_t& claim, IfClaimed choice) {
  if (thread.ticket == KernelThread::no_launch || thread.refused == &claim) return false;
  const std::atomic_ref holder(claim);
  // A claim is never given back: it lapses when its launch ends.
  for (std::uint64_t seen = holder.load(); seen != thread.ticket; seen = holder.load()) {
    if (launch_has_ended(seen)) {
      holder.compare_exchange_strong(seen, thread.ticket);
    } else if (choice == IfClaimed::give_up || !wait_for_launch(seen)) {
      thread.refused = &claim;
      thread.deadlocked |= choice == IfClaimed::wait;
      return false;
    }
  }
  return true;
}

}  // namespace

int exclusive_thread_rank(std::uint64_t* claim, int count, IfClaimed choice) noexcept {
  KernelThread& thread = kernel_thread;
  if (claim == nullptr) return -1;
  for (const std::uint64_t* held : thread.held) {
    if (held == claim) return thread.rank;
  }
  if (!take_claim(thread, *claim, choice) || thread.threads > count) return -1;
  std::shift_right(std::begin(thread.held), std::end(thread.held), 1);
  thread.held[0] = claim;
  return thread.rank;
}

int acquire_host_token(std::uint64_t* flags, unsigned count) noexcept {
  const KernelThread& thread = kernel_thread;
  const bool has_own = thread.threads > 0 && static_cast<unsigned>(thread.threads) <= count;
  // A flag holds its taker's ticket, and is free again when that launch ends. A token that code
  // outside any kernel holds does not block a kernel.
  const std::uint64_t mark = thread.ticket;
  const auto has_lapsed = [&](std::uint64_t holder) {
    return holder == KernelThread::no_launch ? has_own : launch_has_ended(holder);
  };
  for (unsigned token = has_own ? thread.rank : 0;;) {
    const std::atomic_ref flag(flags[token * padded_word_stride(count)]);
    std::uint64_t seen = flag.load(std::memory_order_relaxed);
    const bool is_free = seen == 0 || (seen != mark && has_lapsed(seen));
    if ((has_own && seen == mark) || (is_free && flag.compare_exchange_strong(seen, mark))) {
      return static_cast<int>(token);
    }
    if (!has_own) token = (token + 1) % count;
    if (has_own || token == 0) std::this_thread::yield();
  }
}

}  // namespace cohort::detail
