// The text that the profiler prints at the end.
#pragma once

#include <cohort/core/profile/records.hpp>

#include <string>
#include <vector>

namespace cohort::detail::profile {

/// The tables, and then the findings.
std::string report(const Records& records, bool has_gpu);

/// The few things that would most shorten the run, with the most time at stake first.
std::vector<std::string> findings(const Records& records, bool has_gpu);

}  // namespace cohort::detail::profile
