#include <cohort/core/tools/library.hpp>

#include <cohort/core/runtime/runtime.hpp>
#include <cohort/core/tools/events.hpp>
#include <cohort/core/tools/listeners.hpp>

#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <vector>

namespace cohort::detail {
namespace {

constinit std::atomic<bool> tool_has_started = false;
constinit std::atomic<bool> library_is_loaded = false;

/// Where the tool has no such function, the program's callback stays.
template <class Callback>
void find_callback(void* library, const char* symbol, Callback& callback) {
  if (void* const found = dlsym(library, symbol)) callback = reinterpret_cast<Callback>(found);
}

void take_callbacks(void* library) {
  EventSet callbacks = kokkos_tools::experimental::get_callbacks();
#define COHORT_FIND_CALLBACK(Type, member, setter, symbol) \
  find_callback(library, "kokkosp_" #symbol, callbacks.member);
  COHORT_TOOL_EVENTS(COHORT_FIND_CALLBACK)
#undef COHORT_FIND_CALLBACK
  kokkos_tools::experimental::set_callbacks(callbacks);
  library_is_loaded = true;
}

void greet_tool() {
  constexpr std::uint32_t members_in_use = 1;
  tell<&EventSet::init>(0, std::uint64_t{KOKKOSP_INTERFACE_VERSION}, 0U, nullptr);

  Kokkos_Tools_ToolSettings settings{};
  settings.requires_global_fencing = true;
  tell<&EventSet::request_tool_settings>(members_in_use, &settings);
  const std::scoped_lock lock(listeners().mutex);
  listeners().wants_fences = settings.requires_global_fencing;

  Kokkos_Tools_ToolProgrammingInterface actions{};
  actions.fence = [](std::uint32_t /*device*/) { fence_unreported(); };
  tell<&EventSet::provide_tool_programming_interface>(members_in_use, actions);
}

void start_tool_alone(InitializationSettings settings) {
  take_tools_variables(settings);
  if (start_tool(open_tool_library(settings.get_tools_libs()), settings)) return;
  kokkos_tools::finalize();
  std::exit(EXIT_SUCCESS);
}

}  // namespace

bool tool_is_loaded() noexcept { return library_is_loaded.load(std::memory_order_relaxed); }

void* open_tool_library(const std::string& paths) {
  // A tool that chains to the others reads the rest of the list itself.
  const std::size_t start = paths.find_first_not_of(';');
  if (start == std::string::npos || tool_has_started) return nullptr;
  const std::string path = paths.substr(start, paths.find(';', start) - start);
  if (void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL)) return library;
  fail(
      "cohort: cannot load the tool \"%s\" (KOKKOS_TOOLS_LIBS, --kokkos-tools-libs): %s. Give the "
      "path of a shared library, or leave the setting empty.",
      path.c_str(), dlerror());
}

bool start_tool(void* library, const InitializationSettings& settings) {
  if (tool_has_started.exchange(true)) return true;
  if (library != nullptr) take_callbacks(library);
  greet_tool();
  if (!settings.get_tools_help()) {
    kokkos_tools::parseArgs(settings.get_tools_args());
    return true;
  }
  if (!kokkos_tools::printHelp(settings.get_tools_args())) {
    std::fputs("cohort: no tool is loaded that has a help text.\n", stderr);
  }
  return false;
}

}  // namespace cohort::detail

namespace cohort::kokkos_tools {

void initialize(const InitArguments& arguments) {
  InitializationSettings settings;
  settings.set_tools_help(arguments.help == InitArguments::on);
  if (arguments.lib != InitArguments::unset_string_option) settings.set_tools_libs(arguments.lib);
  if (arguments.args != InitArguments::unset_string_option) settings.set_tools_args(arguments.args);
  detail::start_tool_alone(settings);
}

void initialize(const std::string& library) {
  InitArguments arguments;
  if (!library.empty()) arguments.lib = library;
  initialize(arguments);
}

void initialize(int argc, char** argv) {
  std::vector<char*> copy(argv, argv + argc);
  InitializationSettings settings;
  detail::take_flags(argc, copy.data(), "--kokkos-", settings);
  detail::start_tool_alone(settings);
}

void finalize() {
  detail::Listeners& all = detail::listeners();
  const std::scoped_lock lock(all.mutex);
  // A tool would stop the program over a region that is still open.
  for (std::size_t open = all.open_regions; open > 0; --open) popRegion();
  detail::tell_timed<&detail::EventSet::finalize>();
  // The library stays open, since it may have left exit handlers.
  detail::library_is_loaded = false;
  all.callbacks = all.paused = {};
  all.gpu.push_range = nullptr;
  all.gpu.pop_range = nullptr;
  if (!detail::profile::is_on()) all.blocks.clear();
  all.publish();
}

void parseArgs(std::string_view command_line) {
  if (!detail::is_heard<&detail::EventSet::parse_args>()) return;
  const std::scoped_lock lock(detail::listeners().mutex);
  // Never freed, since a tool may keep these as it would keep main's.
  static auto& kept = *new std::vector<std::vector<char*>>;
  std::vector<char*>& argv = kept.emplace_back();
  std::istringstream words{std::string(command_line)};
  for (std::string word; words >> word;) argv.push_back(strdup(word.c_str()));
  const auto argc = static_cast<int>(argv.size());
  argv.push_back(nullptr);
  if (argc > 0) detail::tell<&detail::EventSet::parse_args>(argc, argv.data());
}

bool printHelp(std::string_view command_line) {
  if (!detail::is_heard<&detail::EventSet::print_help>()) return false;
  std::string program(command_line.substr(0, command_line.find(' ')));
  detail::tell<&detail::EventSet::print_help>(program.data());
  return true;
}

}  // namespace cohort::kokkos_tools
