// The emulated GPU's asynchronous copies. Each poisons its destination, and arrives as late as it
// may, so that a missing wait shows. backends/gpu/vendor/tile_instructions.hpp has the interface.
#pragma once

#include <cohort/backends/gpu/vendor/tile_instructions.hpp>

#include <cstddef>

namespace cohort::detail::emulated {

// These act on the copies of the running thread.
void start_copy(void* to, const void* from, std::size_t bytes);
void end_batch_of_copies();
void wait_for_copies(int in_flight);
/// For a thread that starts a team: those of an earlier kernel must not arrive.
void forget_copies();

}  // namespace cohort::detail::emulated

namespace cohort::detail::vendor {

template <class Dependent>
struct AsyncCopies<Dependent, void> : PlainCopies {
  template <int Bytes>
  static void start(void* to, std::uintptr_t from, bool exists) {
    alignas(widest_access) static constexpr char zeros[widest_access] = {};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): only a source that exists has a pointer
    emulated::start_copy(to, exists ? reinterpret_cast<const void*>(from) : zeros, Bytes);
  }
  static void end_batch() { emulated::end_batch_of_copies(); }
  static void wait(int in_flight) { emulated::wait_for_copies(in_flight); }
};

}  // namespace cohort::detail::vendor
