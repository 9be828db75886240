// A short name for a kernel that has no label.
#pragma once

#include <string>
#include <string_view>

namespace cohort::detail::profile {

/// `type` as the compiler spells it, but with a lambda as in "solve, lambda 2". `mangled` is the
/// type's mangled name, or null: only that tells apart the lambdas of one function under g++.
std::string functor_name(std::string_view type, const char* mangled);

}  // namespace cohort::detail::profile
