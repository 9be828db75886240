// The containers' errors, kept out of users' objects.
#pragma once

#include <cohort/core/view/mapping.hpp>

#include <cstddef>
#include <string>

namespace cohort::detail {

/// Throws unless the extents agree. `action` is as in "contribute cannot join".
void require_same_extents(const char* action, const std::string& label, const Shape& a,
                          const Shape& b);

/// Returns `count`, or throws if it is outside [least, most]. `what` is as in "a Bitset's size".
unsigned checked_count(const char* what, std::size_t count, unsigned least, unsigned most);

[[noreturn]] void refuse_second_side(const std::string& label, bool device);

}  // namespace cohort::detail
