#include <cohort/containers/token/token_flags.hpp>

#include <map>
#include <mutex>
#include <numeric>
#include <string>
#include <utility>

namespace cohort::detail {

unsigned token_step(unsigned count) {
  unsigned step = 65;
  while (std::gcd(step, count) != 1) ++step;
  return step % count;
}

TokenFlags global_token_flags(const char* space, int device, FunctionRef<TokenFlags()> make) {
  static constinit std::mutex mutex;
  static std::map<std::pair<std::string, int>, TokenFlags> by_space;
  std::unique_lock lock(mutex);
  if (const auto found = by_space.find({space, device}); found != by_space.end())
    return found->second;
  lock.unlock();  // Making them may wait for a kernel that asks for them too.
  const TokenFlags made = make();
  const std::scoped_lock again(mutex);
  return by_space.try_emplace({space, device}, made).first->second;
}

}  // namespace cohort::detail
