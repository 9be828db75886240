#include <cohort/core/mdspan/mdspan_style.hpp>

namespace cohort::detail {

void fail_index_type(std::size_t span, int bits) {
  fail(
      "cohort: a View whose index type has %d value bits cannot have this shape, which has a "
      "negative extent or spans too many elements (%zu). Give its extents a wider index type.",
      bits, span);
}

}  // namespace cohort::detail
