#include <cohort/core/print/brief.hpp>

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

namespace cohort::detail {
namespace {

// NumPy's defaults.
constexpr std::size_t most_shown_in_full = 1000;
constexpr std::size_t shown_at_each_end = 3;
constexpr std::size_t line_width = 75;

/// Stands among a dimension's indices for those that are left out.
constexpr std::size_t left_out = SIZE_MAX;

std::size_t element_count(const Shape& shape) {
  std::size_t count = 1;
  for (std::size_t r = 0; r < shape.rank; ++r) count = multiply_sizes(count, shape.extent[r]);
  return count;
}

std::vector<std::size_t> shown_indices(const Shape& shape, std::size_t r) {
  const std::size_t extent = shape.extent[r];
  const bool is_cut = element_count(shape) > most_shown_in_full && extent > 2 * shown_at_each_end;
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < extent; ++i) {
    if (is_cut && i == shown_at_each_end) {
      indices.push_back(left_out);
      i = extent - shown_at_each_end;
    }
    indices.push_back(i);
  }
  return indices;
}

void visit_shown(const Shape& shape, std::size_t r, std::size_t* index,
                 FunctionRef<void(const std::size_t*)> visit) {
  if (r == shape.rank) return visit(index);
  for (const std::size_t i : shown_indices(shape, r)) {
    index[r] = i;
    if (i != left_out) visit_shown(shape, r + 1, index, visit);
  }
}

/// Appends dimension `r` and those after it, and moves `word` past their elements.
void append_brackets(std::string& text, const Shape& shape, std::size_t r,
                     const std::string*& word) {
  const bool is_row = r + 1 == shape.rank;
  const std::string next_line =
      std::string(is_row ? 1 : shape.rank - r - 1, '\n') + std::string(r + 1, ' ');
  text += '[';
  std::size_t column = r + 1;
  for (const std::size_t i : shown_indices(shape, r)) {
    if (!is_row) {
      if (i != 0) text += next_line;
      if (i == left_out) text += "...";
      if (i != left_out) append_brackets(text, shape, r + 1, word);
      continue;
    }
    const std::string item = i == left_out ? "..." : *word++;
    if (i != 0) {
      // Room is kept for every closing bracket.
      const bool fits = column + 1 + item.size() + shape.rank <= line_width;
      text += fits ? " " : next_line;
      column = fits ? column + 1 : r + 1;
    }
    text += item;
    column += item.size();
  }
  text += ']';
}

}  // namespace

void for_each_shown(const Shape& shape, FunctionRef<void(const std::size_t*)> visit) {
  std::size_t index[max_rank] = {};
  visit_shown(shape, 0, index, visit);
}

void print_in_brief(std::ostream& out, const Shape& shape,
                    FunctionRef<void(std::ostream&, std::size_t)> print) {
  // A width is for each element, and not for the first bracket.
  auto width = static_cast<std::size_t>(std::max<std::streamsize>(out.width(0), 0));
  std::ostringstream element;
  element.copyfmt(out);
  std::vector<std::string> words;
  for_each_shown(shape, [&](const std::size_t* /*index*/) {
    element.str({});
    print(element, words.size());
    words.push_back(element.str());
    width = std::max(width, words.back().size());
  });
  for (std::string& word : words) word.insert(0, width - word.size(), ' ');

  std::string text = shape.rank == 0 ? words[0] : "";
  const std::string* first = words.data();
  if (shape.rank > 0) append_brackets(text, shape, 0, first);
  out << text;
}

}  // namespace cohort::detail
