// Views, and everything that makes, cuts and copies them.
#pragma once

#include <cohort/core/base/pair.hpp>
#include <cohort/core/copy/deep_copy.hpp>
#include <cohort/core/copy/local_deep_copy.hpp>
#include <cohort/core/copy/mirror.hpp>
#include <cohort/core/copy/resize.hpp>
#include <cohort/core/print/hint.hpp>
#include <cohort/core/view/packs.hpp>
#include <cohort/core/view/queries.hpp>
#include <cohort/core/view/subview.hpp>
#include <cohort/core/view/view.hpp>
