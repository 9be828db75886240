// Loading, starting and stopping a Kokkos Tools library.
#pragma once

#include <string>
#include <string_view>

namespace cohort {

class InitializationSettings;

namespace kokkos_tools {

/// What is left unset comes from KOKKOS_TOOLS_LIBS and KOKKOS_TOOLS_ARGS.
struct InitArguments {
  static constexpr const char* unset_string_option = "(unset)";
  enum PossiblyUnsetOption { unset, off, on };
  PossiblyUnsetOption help = unset;
  std::string lib = unset_string_option;
  std::string args = unset_string_option;
};

/// Starts a tool without the rest of the library. Only the first start counts, whether it is one
/// of these or cohort::initialize. Throws Error if the tool cannot be loaded.
void initialize(const InitArguments& arguments);
void initialize(const std::string& library = {});
/// Reads the --kokkos-tools-* flags, and leaves them in `argv`.
void initialize(int argc, char** argv);

/// Closes the open regions, stops the tool and removes all callbacks. cohort::finalize calls it.
void finalize();

/// `command_line` is a program name and arguments, with spaces between.
void parseArgs(std::string_view command_line);
/// False if the tool has no help.
bool printHelp(std::string_view command_line);

}  // namespace kokkos_tools

namespace detail {

/// Opens the first of the paths, which ';' separates. Null if there is none, or a tool has started.
void* open_tool_library(const std::string& paths);

/// Takes the callbacks of `library`, which may be null, and gives them their first calls. Under
/// tools_help, prints the help and returns false: the program is to end.
bool start_tool(void* library, const InitializationSettings& settings);

}  // namespace detail
}  // namespace cohort
