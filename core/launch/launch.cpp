#include <cohort/core/launch/launch.hpp>

#include <string>

namespace cohort::detail {
namespace {

std::string digits_of(AnyInteger number) {
  return number.negative ? std::to_string(static_cast<std::int64_t>(number.bits))
                         : std::to_string(number.bits);
}

}  // namespace

void refuse_bound(AnyInteger bound, bool signed_index, std::size_t index_bytes) {
  fail("cohort: the bound %s does not fit the policy's %s %zu-bit index. Use a wider IndexType.",
       digits_of(bound).c_str(), signed_index ? "signed" : "unsigned", 8 * index_bytes);
}

void refuse_range(std::string_view label, AnyInteger begin, AnyInteger end, bool backward) {
  fail("cohort: the kernel %s cannot run over the range from %s to %s: %s",
       in_quotes(label).c_str(), digits_of(begin).c_str(), digits_of(end).c_str(),
       backward ? "its end is before its begin. Give an empty range equal bounds."
                : "the functor's 32-bit index cannot hold those bounds. Make it a std::int64_t.");
}

void refuse_result(std::string_view label, std::size_t holds, std::size_t needs) {
  fail(
      "cohort: the kernel %s cannot run: it has %zu values to write, but its result holds %zu in "
      "contiguous memory. Allocate the result with that length first.",
      in_quotes(label).c_str(), needs, holds);
}

}  // namespace cohort::detail
