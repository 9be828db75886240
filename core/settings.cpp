#include <cohort/core/settings.hpp>

#include <cohort/core/error.hpp>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <vector>

namespace cohort::detail {
namespace {

std::string tidy(std::string_view raw) {
  constexpr std::string_view space = " \t\r\n";
  raw.remove_prefix(std::min(raw.size(), raw.find_first_not_of(space)));
  std::string text(raw.substr(0, raw.find_last_not_of(space) + 1));
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  return text;
}

}  // namespace

int parse_integer(std::string_view name, std::string_view text) {
  const std::string digits = tidy(text);
  const char* const end = digits.data() + digits.size();
  int value = 0;
  const auto [stop, error] =
      std::from_chars(digits.data() + (digits.starts_with('+') ? 1 : 0), end, value);
  if (error != std::errc{} || stop != end) {
    fail("cohort: %s is \"%s\", but must be a whole number.", std::string(name).c_str(),
         digits.c_str());
  }
  return value;
}

std::string environment_text(const char* name) {
  const char* const value = std::getenv(name);
  return tidy(value != nullptr ? value : "");
}

bool environment_switch(const char* name, bool otherwise) {
  const std::string text = environment_text(name);
  if (text.empty()) return otherwise;
  if (text == "1" || text == "on" || text == "true" || text == "yes") return true;
  if (text == "0" || text == "off" || text == "false" || text == "no") return false;
  fail("cohort: %s is \"%s\", but must be 0 or 1.", name, text.c_str());
}

void take_flags(int& argc, char** argv, std::string_view prefix, InitializationSettings& settings) {
  const std::string threads = std::string(prefix) + "num-threads";
  const std::string device = std::string(prefix) + "device-id";
  std::vector<char*> kept;
  for (int i = 0; i < argc; ++i) {
    const std::string argument = tidy(argv[i]);
    const std::string name = argument.substr(0, argument.find('='));
    if (name != threads && name != device) {
      if (name.starts_with("--cohort-") && name.starts_with(prefix)) {
        fail("cohort: there is no flag %s. The flags are %s=N and %s=N.", name.c_str(),
             threads.c_str(), device.c_str());
      }
      kept.push_back(argv[i]);
      continue;
    }
    const bool separate = name == argument;
    if (separate && ++i == argc)
      fail("cohort: %s needs a value, as in %s=1.", name.c_str(), name.c_str());
    const int value = parse_integer(name, separate ? argv[i] : argument.substr(name.size() + 1));
    name == threads ? settings.set_num_threads(value) : settings.set_device_id(value);
  }
  if (std::ssize(kept) == argc) return;
  *std::ranges::copy(kept, argv).out = nullptr;
  argc = static_cast<int>(kept.size());
}

void take_environment(std::string_view prefix, InitializationSettings& settings) {
  const auto take = [&](const char* suffix, auto setter) {
    const std::string name = std::string(prefix) + suffix;
    const std::string text = environment_text(name.c_str());
    if (!text.empty()) (settings.*setter)(parse_integer(name, text));
  };
  if (!settings.has_num_threads()) take("NUM_THREADS", &InitializationSettings::set_num_threads);
  if (!settings.has_device_id()) take("DEVICE_ID", &InitializationSettings::set_device_id);
}

}  // namespace cohort::detail
