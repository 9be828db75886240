// The standard algorithms over Views of rank 1, on an execution space or in a team.
//
// Each takes `([label,] instance, ...)` on the host or `(team, ...)` in a kernel, and then the
// arguments of its namesake in std. A View of rank 1 may stand for a pair of iterators. All threads
// of a team make the same call. The work is done when the call returns. A range that runs backward
// or leaves its View throws on a host and stops a GPU's kernel, before anything is written.
#pragma once

#include <cohort/algorithms/std/elementwise.hpp>
#include <cohort/algorithms/std/extrema.hpp>
#include <cohort/algorithms/std/movement.hpp>
#include <cohort/algorithms/std/numeric.hpp>
#include <cohort/algorithms/std/search.hpp>
#include <cohort/algorithms/std/selection.hpp>
