// Which of a machine's GPUs a process takes.
#pragma once

#include <cohort/core/base/function_ref.hpp>
#include <cohort/core/runtime/settings.hpp>

#include <string>

namespace cohort::detail {

/// Gives a variable's text, which is empty if it is not set.
using Environment = FunctionRef<std::string(const char* name)>;

/// An id below `count`, which is at least 1. `random` is any number. Throws for a bad setting.
int choose_device(const InitializationSettings& settings, int count, Environment environment,
                  unsigned random);

}  // namespace cohort::detail
