#include <cohort/core/base/error.hpp>

#include <cstdarg>

namespace cohort::detail {
namespace {

[[gnu::format(printf, 1, 0)]] std::string format_list(const char* format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  std::string text(static_cast<size_t>(std::vsnprintf(nullptr, 0, format, again)), '\0');
  va_end(again);
  std::vsnprintf(text.data(), text.size() + 1, format, arguments);
  return text;
}

}  // namespace

void fail(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const std::string text = format_list(format, arguments);
  va_end(arguments);
  throw Error(text);
}

std::string format_text(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::string text = format_list(format, arguments);
  va_end(arguments);
  return text;
}

}  // namespace cohort::detail

cohort::OutOfMemoryError::OutOfMemoryError(std::string_view space, std::size_t bytes,
                                           std::string_view label, std::string_view remark)
    : Error(detail::format_text(
          "cohort: the %s memory space failed to allocate %zu bytes (label=\"%s\"). %s%sFree other "
          "Views, or make the problem smaller.",
          std::string(space).c_str(), bytes, std::string(label).c_str(),
          std::string(remark).c_str(), remark.empty() ? "" : " ")),
      space_(space),
      bytes_(bytes),
      label_(label) {}
