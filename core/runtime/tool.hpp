// A Kokkos Tools library: opening it, and the functions of it that Cohort calls.
#pragma once

#include <cohort/core/runtime/profiling.hpp>

#include <cstdint>
#include <string>

namespace cohort::detail {

/// Each function may be null.
struct Tool {
  void* library = nullptr;
  /// Events must wait for the device, so that the tool's clock times the work.
  bool wants_fences = false;
  /// By KernelKind.
  void (*begin[3])(const char* name, std::uint32_t device, std::uint64_t* id) = {};
  void (*end[3])(std::uint64_t id) = {};
  void (*push)(const char* name) = nullptr;
  void (*pop)() = nullptr;
  /// By MemoryEvent.
  MemoryCallback memory[2] = {};
  void (*finalize)() = nullptr;
};

/// Opens the first of the paths, which ';' separates. Null if there is none.
void* open_tool_library(const std::string& paths);

/// Initializes the tool, and finds its functions.
Tool start_tool(void* library);

/// `library` may be null. `command_line` is a program name and arguments, with spaces between.
void give_tool_arguments(void* library, const std::string& command_line);
void print_tool_help(void* library, const std::string& command_line);

/// For initialize and finalize. `library` may be null.
void start_profiling(void* library);
void stop_profiling() noexcept;

}  // namespace cohort::detail
