// The containers' errors, kept out of users' objects.
#pragma once

#include <cohort/core/view/mapping.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace cohort::detail {

/// Throws unless the extents agree. `action` is as in "contribute cannot join".
void require_same_extents(const char* action, const std::string& label, const Shape& a,
                          const Shape& b);

/// Returns `count`, or throws if it is outside [least, most]. `what` is as in "a Bitset's size".
unsigned checked_count(const char* what, std::size_t count, unsigned least, unsigned most);

[[noreturn]] void refuse_second_side(const std::string& label, bool device);

[[noreturn]] void refuse_entry_count(const std::string& label, std::int64_t total);
[[noreturn]] void refuse_stray_entries(const std::string& label, std::int64_t strays,
                                       std::uint64_t rows);
[[noreturn]] void refuse_cycle(std::string_view label, unsigned nodes_run, unsigned nodes);

}  // namespace cohort::detail
