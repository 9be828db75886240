// The host's locks, for values that no instruction can update.
#include <cohort/core/atomics/atomic_update.hpp>

#include <array>
#include <mutex>

namespace cohort::detail {
namespace {

// A cache line each, so that unrelated values do not contend.
struct alignas(64) Lock {
  std::mutex mutex;
};

std::mutex& mutex_for(const void* address) {
  // A prime count spreads arrays of any stride over all the locks.
  static std::array<Lock, 1021> locks;
  return locks[reinterpret_cast<std::uintptr_t>(address) % locks.size()].mutex;
}

}  // namespace

void lock_address(const void* address) { mutex_for(address).lock(); }
void unlock_address(const void* address) { mutex_for(address).unlock(); }

}  // namespace cohort::detail
