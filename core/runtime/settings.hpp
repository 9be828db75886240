// What a program can choose at start-up.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cohort {

/// A value set here wins over its COHORT_* environment variable.
class InitializationSettings {
 public:
  InitializationSettings& set_num_threads(int threads) {
    num_threads_ = threads;
    return *this;
  }
  bool has_num_threads() const { return num_threads_.has_value(); }
  int get_num_threads() const { return num_threads_.value_or(0); }

  InitializationSettings& set_device_id(int device) {
    device_id_ = device;
    return *this;
  }
  bool has_device_id() const { return device_id_.has_value(); }
  int get_device_id() const { return device_id_.value_or(0); }

  /// How a process with no device id picks its GPU: by "mpi_rank", the default, or at "random".
  InitializationSettings& set_map_device_id_by(std::string_view mapping) {
    map_device_id_by_.emplace(mapping);
    return *this;
  }
  bool has_map_device_id_by() const { return map_device_id_by_.has_value(); }
  std::string get_map_device_id_by() const { return map_device_id_by_.value_or("mpi_rank"); }

  /// The path of a Kokkos Tools library. Empty means none, whatever the environment says.
  InitializationSettings& set_tools_libs(std::string_view paths) {
    tools_libs_.emplace(paths);
    return *this;
  }
  bool has_tools_libs() const { return tools_libs_.has_value(); }
  std::string get_tools_libs() const { return tools_libs_.value_or(""); }

  /// The tool's command line: a program name and arguments, with spaces between.
  InitializationSettings& set_tools_args(std::string_view words) {
    tools_args_.emplace(words);
    return *this;
  }
  bool has_tools_args() const { return tools_args_.has_value(); }
  std::string get_tools_args() const { return tools_args_.value_or(""); }

  /// Whether initialize prints the tool's help, and ends the program.
  InitializationSettings& set_tools_help(bool help) {
    tools_help_ = help;
    return *this;
  }
  bool has_tools_help() const { return tools_help_.has_value(); }
  bool get_tools_help() const { return tools_help_.value_or(false); }

  /// Whether initialize prints the configuration on standard output.
  InitializationSettings& set_print_configuration(bool print) {
    print_configuration_ = print;
    return *this;
  }
  bool has_print_configuration() const { return print_configuration_.has_value(); }
  bool get_print_configuration() const { return print_configuration_.value_or(false); }

  /// For Kokkos's start-up warnings, which Cohort does not give.
  InitializationSettings& set_disable_warnings(bool disable) {
    disable_warnings_ = disable;
    return *this;
  }
  bool has_disable_warnings() const { return disable_warnings_.has_value(); }
  bool get_disable_warnings() const { return disable_warnings_.value_or(false); }

  /// For Kokkos's tuning tools, which Cohort does not call. See set_tune.
  InitializationSettings& set_tune_internals(bool tune) {
    tune_internals_ = tune;
    return *this;
  }
  bool has_tune_internals() const { return tune_internals_.has_value(); }
  bool get_tune_internals() const { return tune_internals_.value_or(false); }

  /// Whether every AUTO stands for TUNED, and flat GPU kernels are tuned too.
  InitializationSettings& set_tune(bool tune) {
    tune_ = tune;
    return *this;
  }
  bool has_tune() const { return tune_.has_value(); }
  bool get_tune() const { return tune_.value_or(false); }

  /// Where tuning's results are kept. Empty means nowhere, whatever the environment says.
  InitializationSettings& set_tune_file(std::string_view path) {
    tune_file_.emplace(path);
    return *this;
  }
  bool has_tune_file() const { return tune_file_.has_value(); }
  std::string get_tune_file() const { return tune_file_.value_or(""); }

 private:
  std::optional<int> num_threads_;
  std::optional<int> device_id_;
  std::optional<std::string> map_device_id_by_;
  std::optional<std::string> tools_libs_;
  std::optional<std::string> tools_args_;
  std::optional<bool> tools_help_;
  std::optional<bool> print_configuration_;
  std::optional<bool> disable_warnings_;
  std::optional<bool> tune_internals_;
  std::optional<bool> tune_;
  std::optional<std::string> tune_file_;
};

namespace detail {

/// Moves the flags that start with `prefix`, such as "--cohort-", from `argv` into `settings`.
/// The flag `help` prints them all, and ends the program.
void take_flags(int& argc, char** argv, std::string_view prefix, InitializationSettings& settings);

/// Fills what is unset from the variables that start with `prefix`, such as "COHORT_".
void take_environment(std::string_view prefix, InitializationSettings& settings);

/// Fills what is unset from the KOKKOS_ variables by which tools are known to every program.
void take_tools_variables(InitializationSettings& settings);

/// Without surrounding space; and also in lower case.
std::string_view trimmed(std::string_view raw);
std::string normalized(std::string_view raw);

/// The variable, tidied; empty when it is not set.
std::string environment_text(const char* name);

bool environment_switch(const char* name, bool otherwise);

/// Throws an Error that names the setting `name` unless `text` is a whole number.
int parse_integer(std::string_view name, std::string_view text);

/// "mpi_rank" or "random". Throws an Error that names the setting `name` for anything else.
std::string parse_device_mapping(std::string_view name, std::string_view text);

}  // namespace detail
}  // namespace cohort
