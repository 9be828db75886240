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

 private:
  std::optional<int> num_threads_;
  std::optional<int> device_id_;
};

namespace detail {

/// Moves the flags that start with `prefix`, such as "--cohort-", from `argv` into `settings`.
void take_flags(int& argc, char** argv, std::string_view prefix, InitializationSettings& settings);

/// Fills what is unset from the variables that start with `prefix`, such as "COHORT_".
void take_environment(std::string_view prefix, InitializationSettings& settings);

/// The variable in lower case with no surrounding space; empty when it is not set.
std::string environment_text(const char* name);

bool environment_switch(const char* name, bool otherwise);

/// Throws an Error that names the setting `name` unless `text` is a whole number.
int parse_integer(std::string_view name, std::string_view text);

}  // namespace detail
}  // namespace cohort
