// ErrorReporter, under Kokkos's name.
#pragma once

#include <Kokkos_Core.hpp>
#include <cohort/containers/error_reporter.hpp>

namespace Kokkos::Experimental {
using cohort::ErrorReporter;
}  // namespace Kokkos::Experimental
