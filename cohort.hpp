// Cohort: team-parallel kernels for CPUs and GPUs.
#pragma once

#include <cohort/core/atomic.hpp>
#include <cohort/core/half.hpp>
#include <cohort/core/md_launch.hpp>
#include <cohort/core/native.hpp>
#include <cohort/core/nested.hpp>
#include <cohort/core/nested_md.hpp>
#include <cohort/core/parallel_for.hpp>
#include <cohort/core/parallel_reduce.hpp>
#include <cohort/core/parallel_scan.hpp>
#include <cohort/core/ragged_launch.hpp>
#include <cohort/core/reducers.hpp>
#include <cohort/core/runtime.hpp>
#include <cohort/core/scratch_layout.hpp>
#include <cohort/core/team_launch.hpp>
#include <cohort/core/team_ragged.hpp>
#include <cohort/core/views.hpp>

#include <cohort/backends/serial/serial.hpp>

#ifdef COHORT_ENABLE_OPENMP
#include <cohort/backends/openmp/openmp.hpp>
#endif

#ifdef COHORT_ENABLE_GPU
#include COHORT_VENDOR_SPACE_HEADER
#else
namespace cohort {
// Without a GPU, all memory is the host's.
using SharedSpace = HostSpace;
using SharedHostPinnedSpace = HostSpace;
}  // namespace cohort
#endif
