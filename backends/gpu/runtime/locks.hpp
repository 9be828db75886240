// The locks behind a GPU's atomics on large values.
//
// Each source file's device code is a module with its own variables, so each starts with locks of
// its own. That is enough while one stream runs their kernels one by one. When a second instance is
// made, or the program asks for the stream, the library points all modules at one table.
#pragma once

#include <cohort/core/macros.hpp>

#include <cstdint>

namespace cohort::detail {

/// A prime count spreads arrays of any stride over all the locks.
inline constexpr unsigned lock_count = 16381;

/// Announces a module for as long as it is loaded. `kernel` takes the common table, and makes the
/// module use that.
class LockModule {
 public:
  explicit LockModule(const void* kernel) noexcept;
  LockModule(const LockModule&) = delete;
  LockModule& operator=(const LockModule&) = delete;
  ~LockModule();

 private:
  const void* kernel_;
};

#if COHORT_GPU_COMPILER
namespace {

// NOLINTBEGIN(misc-definitions-in-headers): there must be one of each in every source file
__device__ unsigned* common_locks;
__global__ void use_common_locks(unsigned* locks) { common_locks = locks; }
const LockModule lock_module(reinterpret_cast<const void*>(&use_common_locks));
// NOLINTEND(misc-definitions-in-headers)

}  // namespace

template <class Dependent = void>
COHORT_DEVICE unsigned* lock_for(const void* address) {
  static unsigned own_locks[lock_count];
  unsigned* const locks = common_locks != nullptr ? common_locks : own_locks;
  return &locks[static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(address)) % lock_count];
}
#endif

}  // namespace cohort::detail
