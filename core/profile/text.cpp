#include <cohort/core/profile/text.hpp>

#include <cohort/core/base/error.hpp>

#include <bit>
#include <charconv>
#include <span>
#include <vector>

namespace cohort::detail::profile {
namespace {

struct Character {
  std::string_view bytes;
  /// Negative for a byte that begins no valid sequence.
  std::int32_t code = -1;
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const Character broken{text.substr(0, 1)};
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return {broken.bytes, lead};
  if (length == 1 || length > 4 || length > text.size()) return broken;
  std::int32_t code = lead & (0x7f >> length);
  for (const unsigned char next : text.substr(1, length - 1)) {
    if (next >> 6 != 2) return broken;
    code = code << 6 | (next & 0x3f);
  }
  constexpr std::int32_t least_for_length[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  if (code < least_for_length[length] || code > 0x10ffff || is_surrogate) return broken;
  return {text.substr(0, length), code};
}

template <class Visit>
void for_each_character(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    const Character next = first_character(text);
    visit(next);
    text.remove_prefix(next.bytes.size());
  }
}

/// Besides the control characters: line separators, and those that reverse the text after them.
bool disturbs_terminal(std::int32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

/// Three significant digits, in the largest unit that leaves at least 1. Each is 1000 of the last.
std::string with_unit(double value, std::span<const char* const> units) {
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= 1000;
  return decimal(value, value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2) + " " + units[unit];
}

}  // namespace

std::string printable(std::string_view label) {
  // A functor's type begins with its name, and ends with its work tag.
  constexpr std::size_t kept_at_each_end = 60;
  std::vector<Character> characters;
  for_each_character(label, [&](const Character& each) { characters.push_back(each); });
  if (characters.size() > 2 * kept_at_each_end + 3) {
    characters.erase(characters.begin() + kept_at_each_end + 1,
                     characters.end() - kept_at_each_end);
    characters[kept_at_each_end] = {"...", '.'};
  }
  std::string text;
  for (const Character& each : characters) {
    if (!disturbs_terminal(each.code)) {
      text += each.bytes;
      continue;
    }
    for (const unsigned char byte : each.bytes) text += format_text("\\x%02x", byte);
  }
  return text;
}

std::string json_string(std::string_view label) {
  std::string text = "\"";
  for_each_character(label, [&](const Character& each) {
    if (each.code < 0) {
      text += format_text("\\\\x%02x", static_cast<unsigned char>(each.bytes[0]));
    } else if (disturbs_terminal(each.code)) {
      text += format_text("\\u%04x", static_cast<unsigned>(each.code));
    } else {
      if (each.code == '"' || each.code == '\\') text += '\\';
      text += each.bytes;
    }
  });
  return text + '"';
}

std::string decimal(double value, int digits) {
  char text[400];  // The largest double has 309 digits.
  return {text, std::to_chars(text, std::end(text), value, std::chars_format::fixed, digits).ptr};
}

std::string time_text(double seconds) {
  constexpr const char* units[] = {"us", "ms", "s"};
  return seconds > 0 ? with_unit(seconds * 1e6, units) : "0";
}

std::string bytes_text(double bytes) {
  constexpr const char* units[] = {"B", "kB", "MB", "GB", "TB", "PB"};
  return bytes < 999.5 ? decimal(bytes, 0) + " B" : with_unit(bytes, units);
}

std::string share_text(double part, double whole) {
  return decimal(100 * ratio(part, whole), 1) + "%";
}

}  // namespace cohort::detail::profile
