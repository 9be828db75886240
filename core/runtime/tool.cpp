#include <cohort/core/runtime/tool.hpp>

#include <cohort/core/runtime/runtime.hpp>

#include <dlfcn.h>

#include <cstring>
#include <sstream>
#include <vector>

namespace cohort::detail {
namespace {

constexpr std::uint64_t interface_version = 20240906;

// The interface fixes the sizes of these two.
struct ToolSettings {
  bool requires_global_fencing = true;
  bool unused[255] = {};
};

struct ToolActions {
  void (*fence)(std::uint32_t device) = [](std::uint32_t /*device*/) { cohort::fence(); };
  void (*unused[31])() = {};
};

template <class Function>
void find(void* library, const std::string& name, Function*& function) {
  function = reinterpret_cast<Function*>(dlsym(library, ("kokkosp_" + name).c_str()));
}

template <class... Arguments>
void call_if_present(void* library, const char* name, Arguments... arguments) {
  void (*function)(Arguments...) = nullptr;
  find(library, name, function);
  if (function != nullptr) function(arguments...);
}

}  // namespace

void* open_tool_library(const std::string& paths) {
  // A tool that chains to the others reads the rest of the list itself.
  const std::size_t start = paths.find_first_not_of(';');
  if (start == std::string::npos) return nullptr;
  const std::string path = paths.substr(start, paths.find(';', start) - start);
  if (void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL)) return library;
  fail(
      "cohort: cannot load the tool \"%s\" (KOKKOS_TOOLS_LIBS, --kokkos-tools-libs): %s. Give the "
      "path of a shared library, or leave the setting empty.",
      path.c_str(), dlerror());
}

void give_tool_arguments(void* library, const std::string& command_line) {
  if (library == nullptr) return;
  // Never freed, since a tool may keep these as it would keep main's.
  static auto& argv = *new std::vector<char*>;
  std::istringstream words(command_line);
  for (std::string word; words >> word;) argv.push_back(strdup(word.c_str()));
  const auto argc = static_cast<int>(argv.size());
  argv.push_back(nullptr);
  if (argc > 0) call_if_present(library, "parse_args", argc, argv.data());
}

void print_tool_help(void* library, const std::string& command_line) {
  std::string program = command_line.substr(0, command_line.find(' '));
  if (library != nullptr) call_if_present(library, "print_help", program.data());
}

Tool start_tool(void* library) {
  constexpr std::uint32_t fields_in_use = 1;
  ToolSettings settings;
  call_if_present(library, "init_library", 0, interface_version, std::uint32_t{0},
                  static_cast<void*>(nullptr));
  call_if_present(library, "request_tool_settings", fields_in_use, &settings);
  call_if_present(library, "provide_tool_programming_interface", fields_in_use, ToolActions{});

  Tool tool{.library = library, .wants_fences = settings.requires_global_fencing};
  int kind = 0;
  for (const std::string pattern : {"for", "reduce", "scan"}) {
    find(library, "begin_parallel_" + pattern, tool.begin[kind]);
    find(library, "end_parallel_" + pattern, tool.end[kind++]);
  }
  find(library, "push_profile_region", tool.push);
  find(library, "pop_profile_region", tool.pop);
  find(library, "allocate_data", tool.memory[0]);
  find(library, "deallocate_data", tool.memory[1]);
  find(library, "finalize_library", tool.finalize);
  return tool;
}

}  // namespace cohort::detail
