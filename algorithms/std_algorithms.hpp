// The standard algorithms over Views of rank 1, on an execution space or in a team.
#pragma once

#include <cohort/algorithms/std/elementwise.hpp>
#include <cohort/algorithms/std/extrema.hpp>
#include <cohort/algorithms/std/movement.hpp>
#include <cohort/algorithms/std/numeric.hpp>
#include <cohort/algorithms/std/search.hpp>
#include <cohort/algorithms/std/selection.hpp>
