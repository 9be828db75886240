// Special functions for kernels: the exponential integral, error functions and Bessel functions.
#pragma once

#include <cohort/core/numerics/bessel.hpp>
#include <cohort/core/numerics/error_functions.hpp>
