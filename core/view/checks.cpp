#include <cohort/core/view/checks.hpp>

#include <cohort/core/runtime/runtime.hpp>

namespace cohort::detail {

ShortLabel::ShortLabel(std::string_view label) {
  constexpr std::size_t room = sizeof(text) - sizeof(R"("...")");
  const std::string shown = label.size() <= room + 3
                                ? in_quotes(label)
                                : in_quotes(std::string(label.substr(0, room)) + "...");
  text[shown.copy(text, sizeof(text) - 1)] = '\0';
}

}  // namespace cohort::detail
