#include <cohort/core/runtime/profiling.hpp>

#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/runtime/runtime.hpp>
#include <cohort/core/runtime/tool.hpp>

#include <cxxabi.h>

#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

namespace cohort::detail {

constinit bool profiler_listens = false;

namespace {

struct Block {
  SpaceHandle space{};
  std::string label;
  std::size_t bytes = 0;
};

struct ProfilerState {
  /// Tools have no locks of their own. Recursive, since a callback may use the library.
  std::recursive_mutex mutex;
  /// Tools match a free to its allocation, so only what was reported is reported again.
  std::map<const void*, Block> blocks;
  std::size_t open_regions = 0;
};

ProfilerState& profiler_state() {
  // Never destroyed, since static objects free memory too.
  static ProfilerState& kept = *new ProfilerState;
  return kept;
}

constinit Tool loaded_tool;
constinit GpuProfiler gpu_profiler;
constinit thread_local bool in_event = false;

void update_listening() {
  const bool listens = loaded_tool.library != nullptr || gpu_profiler.push_range != nullptr ||
                       loaded_tool.memory[0] != nullptr || loaded_tool.memory[1] != nullptr;
  if (!listens) profiler_state().blocks.clear();
  __atomic_store_n(&profiler_listens, listens, __ATOMIC_RELAXED);
}

/// Calls a tool's function after a fence, so that a time which it takes includes the GPU's work.
template <class Function, class... Arguments>
void call_timed(Function* function, Arguments... arguments) noexcept {
  if (function == nullptr) return;
  try {
    // Only the GPU is fenced. A host kernel on another thread may be waiting for the profiler's
    // mutex, which this thread may hold.
    if (gpu_runtime() != nullptr && loaded_tool.wants_fences && !inside_kernel)
      gpu_runtime()->fence();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a failed device fails the next call too
  }
  const std::scoped_lock lock(profiler_state().mutex);
  function(arguments...);
}

/// Some tools abort on an empty name.
std::string name_or_default(std::string_view name) {
  return std::string(name.empty() || name[0] == '\0' ? "(unlabelled)" : name);
}

std::string demangled(const char* name) {
  if (name == nullptr) return {};
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name, nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

/// Eight bits for the kind of space, seven for the device and 17 for the instance.
std::uint32_t device_code(std::string_view space) {
  constexpr std::uint32_t instance = 1;
  if (space == "Serial") return instance;
  if (space == "OpenMP") return 1U << 24 | instance;
  return gpu_profiler.space_code << 24 | gpu_profiler.device_id << 17 | instance;
}

const char* space_name(MemoryKind kind) {
  return kind == MemoryKind::host      ? HostSpace::name()
         : kind == MemoryKind::pinned  ? gpu_profiler.pinned
         : kind == MemoryKind::managed ? gpu_profiler.managed
                                       : gpu_profiler.device;
}

void report(MemoryEvent event, const void* pointer, const Block& block) {
  if (const MemoryCallback callback = loaded_tool.memory[static_cast<int>(event)]) {
    callback(block.space, block.label.c_str(), pointer, block.bytes);
  }
}

}  // namespace

void start_profiling(void* library) {
  const std::scoped_lock lock(profiler_state().mutex);
  if (gpu_runtime() != nullptr) gpu_profiler = gpu_runtime()->profiler();
  if (library != nullptr) {
    const Tool earlier = std::exchange(loaded_tool, start_tool(library));
    for (const int event : {0, 1}) {
      if (loaded_tool.memory[event] == nullptr) loaded_tool.memory[event] = earlier.memory[event];
    }
  }
  profiler_state().open_regions = 0;
  update_listening();
}

void stop_profiling() noexcept {
  const std::scoped_lock lock(profiler_state().mutex);
  // A tool would stop the program over a region that is still open.
  while (profiler_state().open_regions > 0) report_pop();
  call_timed(loaded_tool.finalize);
  // The library stays open, since it may have left exit handlers.
  loaded_tool = {};
  gpu_profiler.push_range = nullptr;
  gpu_profiler.pop_range = nullptr;
  update_listening();
}

bool tool_is_loaded() noexcept { return loaded_tool.library != nullptr; }

void set_memory_callback(MemoryEvent event, MemoryCallback callback) {
  const std::scoped_lock lock(profiler_state().mutex);
  loaded_tool.memory[static_cast<int>(event)] = callback;
  update_listening();
}

void report_push(std::string_view name) {
  const std::string text = name_or_default(name);
  const std::scoped_lock lock(profiler_state().mutex);
  ++profiler_state().open_regions;
  call_timed(loaded_tool.push, text.c_str());
  if (gpu_profiler.push_range != nullptr) gpu_profiler.push_range(text.c_str());
}

void report_pop() noexcept {
  const std::scoped_lock lock(profiler_state().mutex);
  if (profiler_state().open_regions == 0) return;
  --profiler_state().open_regions;
  if (gpu_profiler.pop_range != nullptr) gpu_profiler.pop_range();
  call_timed(loaded_tool.pop);
}

std::uint64_t report_begin(KernelKind kind, std::string_view name, std::uint32_t device) {
  const std::string text = name_or_default(name);
  std::uint64_t id = 0;
  call_timed(loaded_tool.begin[static_cast<int>(kind)], text.c_str(), device, &id);
  if (gpu_profiler.push_range != nullptr) gpu_profiler.push_range(text.c_str());
  return id;
}

void report_end(KernelKind kind, std::uint64_t id) noexcept {
  if (gpu_profiler.pop_range != nullptr) gpu_profiler.pop_range();
  call_timed(loaded_tool.end[static_cast<int>(kind)], id);
}

void report_allocation(MemoryKind kind, const void* pointer, std::size_t bytes,
                       std::string_view label) {
  Block block{.label = name_or_default(label), .bytes = bytes};
  std::string_view(space_name(kind)).copy(block.space.name, sizeof(block.space.name) - 1);
  const std::scoped_lock lock(profiler_state().mutex);
  profiler_state().blocks[pointer] = block;
  report(MemoryEvent::allocate, pointer, block);
}

void report_free(const void* pointer) noexcept {
  const std::scoped_lock lock(profiler_state().mutex);
  if (const auto entry = profiler_state().blocks.extract(pointer)) {
    report(MemoryEvent::deallocate, pointer, entry.mapped());
  }
}

bool KernelEvent::is_nested() noexcept { return in_event || inside_kernel; }

std::uint64_t KernelEvent::open(KernelKind kind, std::string_view label, const char* space,
                                const char* functor, const char* tag) {
  std::string name(label);
  if (name.empty()) name = demangled(functor) + (tag != nullptr ? "/" + demangled(tag) : "");
  const std::uint64_t id = report_begin(kind, name, device_code(space));
  in_event = true;
  return id;
}

void KernelEvent::close(KernelKind kind, std::uint64_t id) noexcept {
  in_event = false;
  report_end(kind, id);
}

}  // namespace cohort::detail
