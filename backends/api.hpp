// The core's API and this build's spaces: all of cohort.hpp that Kokkos's headers may bring in.
#pragma once

#include <cohort/core/atomics/atomic.hpp>
#include <cohort/core/launch/parallel_for.hpp>
#include <cohort/core/launch/parallel_reduce.hpp>
#include <cohort/core/launch/parallel_scan.hpp>
#include <cohort/core/md/md_launch.hpp>
#include <cohort/core/md/nested_md.hpp>
#include <cohort/core/native/native.hpp>
#include <cohort/core/numerics/half.hpp>
#include <cohort/core/ragged/ragged_launch.hpp>
#include <cohort/core/ragged/team_ragged.hpp>
#include <cohort/core/reducers/reducers.hpp>
#include <cohort/core/runtime/runtime.hpp>
#include <cohort/core/scratch/scratch_layout.hpp>
#include <cohort/core/shape/item_groups.hpp>
#include <cohort/core/team/nested.hpp>
#include <cohort/core/team/team_launch.hpp>
#include <cohort/core/team/team_range.hpp>
#include <cohort/core/tiles/copy_async.hpp>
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
