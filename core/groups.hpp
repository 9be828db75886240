// The name cohort::groups. cohort.hpp leaves it out after a Kokkos header, since `using namespace
// Kokkos` would then make a program's own variable or type of that name ambiguous.
#pragma once

#include <cohort/core/shape/item_groups.hpp>

namespace cohort {

using detail::groups;  // NOLINT(misc-unused-using-decls): it is for programs

}  // namespace cohort
