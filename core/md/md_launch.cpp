#include <cohort/core/md/md_launch.hpp>

namespace cohort::detail {
namespace {

bool holds(IntegerKind kind, std::int64_t bound) {
  if (bound < 0 && !kind.is_signed) return false;
  const int value_bits = smaller(kind.bits - (kind.is_signed ? 1 : 0), 63);
  return (bound < 0 ? ~bound : bound) >> value_bits == 0;
}

std::string list_text(int rank, const std::int64_t* values) {
  std::string text;
  for (int d = 0; d < rank; ++d) text.append(d == 0 ? "{" : ", ").append(std::to_string(values[d]));
  return text + "}";
}

}  // namespace

void check_box(std::string_view label, int rank, const std::int64_t* lower,
               const std::int64_t* upper, IntegerKind policy_index,
               const IntegerKind* functor_indices) {
  require_initialized("the kernel", label);
  const auto refuse = [&](const std::string& reason) {
    fail("cohort: the kernel %s cannot run over the range from %s to %s: %s",
         in_quotes(label).c_str(), list_text(rank, lower).c_str(), list_text(rank, upper).c_str(),
         reason.c_str());
  };
  const auto require_fit = [&](int d, IntegerKind kind, const char* owner) {
    if (holds(kind, lower[d]) && holds(kind, upper[d])) return;
    refuse(format_text(
        "the %s %s %d-bit index cannot hold the bounds of dimension %d. Make it a std::int64_t.",
        owner, kind.is_signed ? "signed" : "unsigned", kind.bits, d));
  };

  std::size_t points = 1;
  for (int d = 0; d < rank; ++d) {
    if (upper[d] < lower[d]) {
      refuse(format_text(
          "in dimension %d the upper bound is below the lower. Give an empty range equal bounds.",
          d));
    }
    points = multiply_sizes(points, length_of(lower[d], upper[d]));
  }
  if (points == 0) return;
  for (int d = 0; d < rank; ++d) {
    require_fit(d, policy_index, "policy's");
    require_fit(d, functor_indices[d], "functor's");
  }
  if (points > INT64_MAX) refuse("it has more than 2^63 - 1 points. Check its bounds.");
}

}  // namespace cohort::detail
