// The matrix service, for the threads of a shaped team. `Matrices<Team>` has:
//
//     multiply_add(team, sum, a, b)      adds the product of two operands to an accumulator
//     join_row<Distribution>(team, own, op, columns)
//                                        joins `own` among the threads that share a whole row, and
//                                        ignores those that hold none of its `columns`
#pragma once

#include <cohort/backends/api.hpp>
#include <cohort/backends/host/services/matrix.hpp>

#ifdef COHORT_ENABLE_GPU
#include <cohort/backends/gpu/services/matrix.hpp>
#endif

namespace cohort::detail {

struct GpuMatrices;

template <class Team>
using Matrices =
    std::conditional_t<runs_on_gpu<typename Team::execution_space>, GpuMatrices, HostMatrices>;

}  // namespace cohort::detail
