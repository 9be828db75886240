#include <cohort/containers/token_flags.hpp>

#include <cohort/backends/host/host_launch.hpp>
#include <cohort/backends/host/worker.hpp>

#include <atomic>
#include <map>
#include <mutex>
#include <numeric>
#include <string>
#include <thread>

namespace cohort::detail {

unsigned token_step(unsigned count) {
  unsigned step = 65;
  while (std::gcd(step, count) != 1) ++step;
  return step % count;
}

TokenFlags global_token_flags(const char* space, FunctionRef<TokenFlags()> make) {
  static constinit std::mutex mutex;
  static std::map<std::string, TokenFlags> by_space;
  std::unique_lock lock(mutex);
  if (const auto found = by_space.find(space); found != by_space.end()) return found->second;
  lock.unlock();  // Making them may wait for a kernel that asks for them too.
  const TokenFlags made = make();
  const std::scoped_lock again(mutex);
  return by_space.try_emplace(space, made).first->second;
}

int acquire_host_token(std::uint64_t* flags, unsigned count) noexcept {
  const Worker& worker = this_worker;
  const bool has_own = worker.threads > 0 && static_cast<unsigned>(worker.threads) <= count;
  // A flag holds its taker's ticket, and is free again when that launch ends. One that host code
  // has kept does not hold up a kernel.
  const std::uint64_t mark = worker.ticket;
  const auto has_lapsed = [&](std::uint64_t holder) {
    return holder == Worker::no_launch ? has_own : launch_has_ended(holder);
  };
  for (unsigned token = has_own ? worker.rank : 0;;) {
    const std::atomic_ref flag(flags[token * host_flag_stride(count)]);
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
