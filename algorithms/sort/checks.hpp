// Checks of the sorts' arguments, which throw before anything has changed.
#pragma once

#include <cstddef>
#include <string>

namespace cohort::detail {

/// Throws unless `begin <= end <= extent`. A negative bound arrives as a huge one.
void check_sort_range(const char* caller, const std::string& label, std::size_t begin,
                      std::size_t end, std::size_t extent);

/// BinSort counts keys in an int, so this throws if `keys` does not fit one.
int checked_key_count(std::size_t keys);

/// `bins` is a double so that a product cannot wrap. Throws unless it is from 1 to INT_MAX.
int checked_bin_count(double bins);

}  // namespace cohort::detail
