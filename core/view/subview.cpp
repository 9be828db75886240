#include <cohort/core/view/subview.hpp>

#include <string>

namespace cohort::detail {

void fail_subview(Record record, std::size_t dimension, Interval interval, std::size_t extent,
                  SliceKind kind) {
  const auto begin = static_cast<std::ptrdiff_t>(interval.begin);
  const auto end = static_cast<std::ptrdiff_t>(interval.end);
  const std::string slice = kind == SliceKind::index ? format_text("index %td", begin)
                                                     : format_text("range [%td, %td)", begin, end);
  fail(
      "cohort: subview of \"%s\" asks for %s in dimension %zu, whose extent is %zu. A slice must "
      "lie within [0, %zu), and a pair must not end before it begins.",
      label_of(record).c_str(), slice.c_str(), dimension, extent, extent);
}

}  // namespace cohort::detail
