// Cohort: team-parallel kernels for CPUs and GPUs.
#pragma once

#include <cohort/backends/api.hpp>

namespace cohort {

// Only here, since `using namespace Kokkos` would make a program's own `groups` ambiguous.
using detail::groups;  // NOLINT(misc-unused-using-decls): it is for programs

}  // namespace cohort
