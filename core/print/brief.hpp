// NumPy's text for an array: which elements it shows, and how it sets them out.
#pragma once

#include <cohort/core/base/function_ref.hpp>
#include <cohort/core/view/shape.hpp>

#include <iosfwd>

namespace cohort::detail {

/// Calls `visit(index)` for each element that is shown, with the last index running fastest.
/// No extent may be 0.
void for_each_shown(const Shape& shape, FunctionRef<void(const std::size_t*)> visit);

/// `print(stream, n)` writes the nth of those elements.
void print_in_brief(std::ostream& out, const Shape& shape,
                    FunctionRef<void(std::ostream&, std::size_t)> print);

}  // namespace cohort::detail
