// Views, and everything that makes, cuts and copies them.
#pragma once

#include <cohort/core/deep_copy.hpp>
#include <cohort/core/local_deep_copy.hpp>
#include <cohort/core/mirror.hpp>
#include <cohort/core/pair.hpp>
#include <cohort/core/resize.hpp>
#include <cohort/core/subview.hpp>
#include <cohort/core/view.hpp>
