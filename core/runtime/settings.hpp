// What a program can choose at start-up.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cohort {

/// The argument of initialize. A value set here wins over its COHORT_* environment variable.
/// Each setting NAME has `set_NAME(value)`, which chains, `has_NAME()` and `get_NAME()`.
class InitializationSettings {
#define COHORT_SETTING(name, Type, Parameter, unset)          \
 public:                                                      \
  InitializationSettings& set_##name(Parameter value) {       \
    name##_.emplace(value);                                   \
    return *this;                                             \
  }                                                           \
  bool has_##name() const { return name##_.has_value(); }     \
  Type get_##name() const { return name##_.value_or(unset); } \
                                                              \
 private:                                                     \
  std::optional<Type> name##_

  /// The number of OpenMP threads, at least 1.
  COHORT_SETTING(num_threads, int, int, 0);
  /// The GPU, counted among the visible ones.
  COHORT_SETTING(device_id, int, int, 0);
  /// How a process with no device id picks its GPU: by "mpi_rank", or at "random".
  COHORT_SETTING(map_device_id_by, std::string, std::string_view, "mpi_rank");
  /// The path of a Kokkos Tools library. Empty means none, whatever the environment says.
  COHORT_SETTING(tools_libs, std::string, std::string_view, "");
  /// The tool's command line: a program name and arguments, with spaces between.
  COHORT_SETTING(tools_args, std::string, std::string_view, "");
  /// Whether initialize prints the tool's help, and ends the program.
  COHORT_SETTING(tools_help, bool, bool, false);
  /// Whether initialize prints the configuration on standard output.
  COHORT_SETTING(print_configuration, bool, bool, false);
  /// Whether warnings are left out, such as that for an unknown --kokkos- flag.
  COHORT_SETTING(disable_warnings, bool, bool, false);
  /// What tune_internals() returns. Cohort's own sizes are never a tool's to choose.
  COHORT_SETTING(tune_internals, bool, bool, false);
  /// Whether every AUTO stands for TUNED, and flat GPU kernels are tuned too.
  COHORT_SETTING(tune, bool, bool, false);
  /// Where tuning's results are kept. Empty means nowhere, whatever the environment says.
  COHORT_SETTING(tune_file, std::string, std::string_view, "");
  /// "1" for a profile on standard error at the end, or a path that ends in .json for a trace too.
  COHORT_SETTING(profile, std::string, std::string_view, "0");
#undef COHORT_SETTING
};

namespace detail {

/// Moves the flags that start with `prefix`, such as "--cohort-", from `argv` into `settings`.
/// The flag `help` prints them all, and ends the program.
void take_flags(int& argc, char** argv, std::string_view prefix, InitializationSettings& settings);

/// Fills what is unset from the variables that start with `prefix`, such as "COHORT_".
void take_environment(std::string_view prefix, InitializationSettings& settings);

/// Fills what is unset from KOKKOS_TOOLS_LIBS and its kin, which every program reads.
void take_tools_variables(InitializationSettings& settings);

/// Without surrounding space.
std::string_view trimmed(std::string_view raw);
/// Trimmed, and in lower case.
std::string normalized(std::string_view raw);

/// The variable, normalized; empty when it is not set.
std::string environment_text(const char* name);

/// `otherwise` if the variable is not set. Throws an Error unless it is 0 or 1, or a word for one.
bool environment_switch(const char* name, bool otherwise);

/// Throws an Error that names the setting `name` unless `text` is a whole number.
int parse_integer(std::string_view name, std::string_view text);

/// "mpi_rank" or "random". Throws an Error that names the setting `name` for anything else.
std::string parse_device_mapping(std::string_view name, std::string_view text);

/// "0", "1" or a trace's path. Throws an Error that names the setting `name` for anything else.
std::string parse_profile(std::string_view name, std::string_view text);

}  // namespace detail
}  // namespace cohort
