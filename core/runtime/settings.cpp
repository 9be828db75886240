#include <cohort/core/runtime/settings.hpp>

#include <cohort/core/base/error.hpp>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace cohort::detail {
namespace {

std::optional<bool> switch_value(std::string_view text) {
  if (text == "1" || text == "on" || text == "true" || text == "yes") return true;
  if (text == "0" || text == "off" || text == "false" || text == "no") return false;
  return std::nullopt;
}

bool parse_switch(std::string_view name, std::string_view raw) {
  const std::string text = normalized(raw);
  if (const std::optional<bool> value = switch_value(text)) return *value;
  fail("cohort: %s is \"%s\", but must be 0 or 1.", std::string(name).c_str(), text.c_str());
}

using Settings = InitializationSettings;

struct Setting {
  // These two follow a prefix.
  const char* flag;
  const char* variable;
  /// Null for a switch whose flag needs no value.
  const char* example;
  bool (Settings::*is_set)() const;
  /// `name` is what the user called the setting.
  void (*set)(Settings& settings, std::string_view name, std::string_view text);
  /// With another prefix, it might be a flag or a variable of the program's own.
  bool needs_own_prefix = false;
};

template <auto Set>
void set_switch(Settings& to, std::string_view name, std::string_view text) {
  (to.*Set)(parse_switch(name, text));
}

template <auto Set>
void set_integer(Settings& to, std::string_view name, std::string_view text) {
  (to.*Set)(parse_integer(name, text));
}

template <auto Set>
void set_path(Settings& to, std::string_view /*name*/, std::string_view text) {
  (to.*Set)(trimmed(text));
}

constexpr Setting tools_libs{"tools-libs", "TOOLS_LIBS", "./tool.so", &Settings::has_tools_libs,
                             set_path<&Settings::set_tools_libs>};

constexpr Setting tools_args{"tools-args", "TOOLS_ARGS", "\"-o out.txt\"",
                             &Settings::has_tools_args,
                             [](Settings& to, std::string_view /*name*/, std::string_view text) {
                               to.set_tools_args(text);
                             }};

constexpr Setting all_settings[] = {
    {"num-threads", "NUM_THREADS", "4", &Settings::has_num_threads,
     set_integer<&Settings::set_num_threads>},
    {"device-id", "DEVICE_ID", "0", &Settings::has_device_id,
     set_integer<&Settings::set_device_id>},
    {"map-device-id-by", "MAP_DEVICE_ID_BY", "mpi_rank", &Settings::has_map_device_id_by,
     [](Settings& to, std::string_view name, std::string_view text) {
       to.set_map_device_id_by(parse_device_mapping(name, text));
     }},
    {"tune", "TUNE", "1", &Settings::has_tune, set_switch<&Settings::set_tune>},
    {"tune-file", "TUNE_FILE", "tuning.txt", &Settings::has_tune_file,
     set_path<&Settings::set_tune_file>},
    {"profile", "PROFILE", nullptr, &Settings::has_profile,
     [](Settings& to, std::string_view name, std::string_view text) {
       to.set_profile(parse_profile(name, text));
     },
     true},
    tools_libs,
    tools_args,
    {"tools-help", "TOOLS_HELP", nullptr, &Settings::has_tools_help,
     set_switch<&Settings::set_tools_help>},
    {"print-configuration", "PRINT_CONFIGURATION", nullptr, &Settings::has_print_configuration,
     set_switch<&Settings::set_print_configuration>},
    {"disable-warnings", "DISABLE_WARNINGS", nullptr, &Settings::has_disable_warnings,
     set_switch<&Settings::set_disable_warnings>},
    {"tune-internals", "TUNE_INTERNALS", nullptr, &Settings::has_tune_internals,
     set_switch<&Settings::set_tune_internals>}};

bool has_prefix(const Setting& setting, std::string_view prefix) {
  return !setting.needs_own_prefix || prefix == "--cohort-" || prefix == "COHORT_";
}

/// A line for each flag, with an example of its value.
std::string list_flags(const std::string& prefix) {
  std::string lines;
  for (const Setting& setting : all_settings) {
    lines += "\n  " + (has_prefix(setting, prefix) ? prefix : "--cohort-") + setting.flag;
    if (setting.example != nullptr) lines += std::string("=") + setting.example;
  }
  return lines;
}

/// Null for an argument that is the program's own.
const Setting* setting_of_flag(const std::string& name, const std::string& prefix) {
  if (name == "--kokkos-tools-libs" || name == "--kokkos-tools-library") return &tools_libs;
  if (name == "--kokkos-tools-args") return &tools_args;
  for (const Setting& setting : all_settings) {
    if (name == prefix + setting.flag && has_prefix(setting, prefix)) return &setting;
  }
  if (name.starts_with("--cohort-") && name.starts_with(prefix)) {
    fail("cohort: there is no flag %s. The flags are:%s", name.c_str(), list_flags(prefix).c_str());
  }
  return nullptr;
}

/// A negative number is a value, so that its error can say what is allowed.
bool is_flag(std::string_view word) {
  return word.size() > 1 && word[0] == '-' &&
         std::isdigit(static_cast<unsigned char>(word[1])) == 0;
}

/// A tool's arguments follow the program's name. A script may have left their quotes on.
std::string tool_command_line(const char* program, std::string_view arguments) {
  if (arguments.starts_with('"')) arguments.remove_prefix(1);
  if (arguments.ends_with('"')) arguments.remove_suffix(1);
  return std::string(program).append(" ").append(arguments);
}

void take_variable(const std::string& name, const Setting& setting, Settings& settings) {
  const char* const text = std::getenv(name.c_str());
  if ((settings.*setting.is_set)() || text == nullptr || trimmed(text).empty()) return;
  setting.set(settings, name, text);
}

}  // namespace

std::string_view trimmed(std::string_view raw) {
  constexpr std::string_view space = " \t\r\n";
  raw.remove_prefix(std::min(raw.size(), raw.find_first_not_of(space)));
  return raw.substr(0, raw.find_last_not_of(space) + 1);
}

std::string normalized(std::string_view raw) {
  std::string text(trimmed(raw));
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  return text;
}

std::string parse_device_mapping(std::string_view name, std::string_view text) {
  std::string mapping = normalized(text);
  if (mapping != "mpi_rank" && mapping != "random") {
    fail("cohort: %s is \"%s\", but must be mpi_rank or random.", std::string(name).c_str(),
         mapping.c_str());
  }
  return mapping;
}

std::string parse_profile(std::string_view name, std::string_view text) {
  const std::string lower = normalized(text);
  if (lower.ends_with(".json")) return std::string(trimmed(text));
  if (const std::optional<bool> value = switch_value(lower.empty() ? "0" : lower)) {
    return *value ? "1" : "0";
  }
  fail("cohort: %s is \"%s\", but must be 0, 1 or the name of a trace file that ends in .json.",
       std::string(name).c_str(), std::string(trimmed(text)).c_str());
}

int parse_integer(std::string_view name, std::string_view text) {
  const std::string digits = normalized(text);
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
  return normalized(value != nullptr ? value : "");
}

bool environment_switch(const char* name, bool otherwise) {
  const std::string text = environment_text(name);
  return text.empty() ? otherwise : parse_switch(name, text);
}

void take_flags(int& argc, char** argv, std::string_view prefix, InitializationSettings& settings) {
  std::vector<char*> kept;
  for (int i = 0; i < argc; ++i) {
    const std::string_view argument = argv[i];
    const std::size_t equals = argument.find('=');
    const std::string name = normalized(argument.substr(0, equals));
    if (name == std::string(prefix) + "help") {
      std::printf("Cohort's flags, with examples of their values:%s\n",
                  list_flags(std::string(prefix)).c_str());
      std::exit(EXIT_SUCCESS);
    }
    const Setting* const setting = setting_of_flag(name, std::string(prefix));
    if (setting == nullptr) {
      kept.push_back(argv[i]);
      continue;
    }
    std::string value = "1";
    if (equals != std::string_view::npos) {
      value = argument.substr(equals + 1);
    } else if (setting->example != nullptr) {
      if (i + 1 == argc || is_flag(argv[i + 1])) {
        fail("cohort: %s needs a value, as in %s=%s.", name.c_str(), name.c_str(),
             setting->example);
      }
      value = argv[++i];
    }
    if (name.ends_with(tools_args.flag)) value = tool_command_line(argv[0], value);
    setting->set(settings, name, value);
  }
  if (std::ssize(kept) == argc) return;
  // A tool's help begins with the program's name.
  if (settings.get_tools_help() && !settings.has_tools_args()) settings.set_tools_args(argv[0]);
  *std::ranges::copy(kept, argv).out = nullptr;
  argc = static_cast<int>(kept.size());
}

void take_environment(std::string_view prefix, InitializationSettings& settings) {
  for (const Setting& setting : all_settings) {
    if (!has_prefix(setting, prefix)) continue;
    take_variable(std::string(prefix) + setting.variable, setting, settings);
  }
}

void take_tools_variables(InitializationSettings& settings) {
  take_variable("KOKKOS_TOOLS_LIBS", tools_libs, settings);
  take_variable("KOKKOS_PROFILE_LIBRARY", tools_libs, settings);
  take_variable("KOKKOS_TOOLS_ARGS", tools_args, settings);
}

}  // namespace cohort::detail
