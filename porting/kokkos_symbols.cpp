// For configure scripts that declare these functions themselves, and link them to test for Kokkos.
// Kokkos_Core.hpp names Cohort's own, so programs never call these.
#include <cohort/core/runtime/runtime.hpp>

namespace Kokkos {

void initialize(int& argc, char** argv) {
  cohort::detail::accept_prefixes("--kokkos-", "KOKKOS_");
  cohort::initialize(argc, argv);
}

void finalize() { cohort::finalize(); }

}  // namespace Kokkos
