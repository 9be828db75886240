#include <cohort/algorithms/sort/checks.hpp>

#include <cohort/core/base/error.hpp>

#include <climits>

namespace cohort::detail {

void check_sort_range(const char* caller, const std::string& label, std::size_t begin,
                      std::size_t end, std::size_t extent) {
  if (begin <= end && end <= extent) return;
  fail(
      "cohort: %s was given the range [%td, %td) of View \"%s\", whose extent is %zu. Give bounds "
      "with 0 <= begin <= end <= extent.",
      caller, static_cast<std::ptrdiff_t>(begin), static_cast<std::ptrdiff_t>(end), label.c_str(),
      extent);
}

int checked_key_count(std::size_t keys) {
  if (keys <= INT_MAX) return static_cast<int>(keys);
  fail("cohort: BinSort was given %zu keys, but takes at most %d. Use sort_by_key.", keys, INT_MAX);
}

int checked_bin_count(double bins) {
  if (bins >= 1 && bins <= INT_MAX) return static_cast<int>(bins);
  fail("cohort: BinSort needs from 1 to %d bins, but its BinOp has %.0f. Change the bin counts.",
       INT_MAX, bins);
}

}  // namespace cohort::detail
