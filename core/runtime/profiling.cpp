#include <cohort/core/runtime/profiling.hpp>

#include <cohort/core/base/error.hpp>
#include <cohort/core/graph/recording.hpp>
#include <cohort/core/tools/device_id.hpp>
#include <cohort/core/tools/events.hpp>
#include <cohort/core/tools/listeners.hpp>

namespace cohort::detail {
namespace {

constinit thread_local bool in_event = false;

kokkos_tools::SpaceHandle space_handle(MemoryKind kind) {
  // The emulated GPU passes for CUDA, whose names are the default ones.
  constexpr bool as_hip = device_type_of(default_space_name) == device_type_of("HIP");
  return kokkos_tools::make_space_handle((as_hip ? listeners().gpu : GpuProfiler{}).name_of(kind));
}

std::string label_of_block(const void* address) {
  const std::scoped_lock lock(listeners().mutex);
  const auto after = listeners().blocks.upper_bound(address);
  return after == listeners().blocks.begin() ? "" : std::prev(after)->second.label;
}

}  // namespace

void report_allocation(MemoryKind kind, const void* pointer, std::size_t bytes,
                       std::string_view label) {
  const std::scoped_lock lock(listeners().mutex);
  if (!tools_listen() && !profile::is_on()) return;
  listeners().blocks[pointer] = {kind, std::string(label), bytes, tools_listen()};
  if (profile::is_on()) profile::add_memory(kind, label, static_cast<std::int64_t>(bytes));
  kokkos_tools::allocateData(space_handle(kind), label, pointer, bytes);
}

void report_free(const void* pointer) noexcept {
  const std::scoped_lock lock(listeners().mutex);
  if (const auto entry = listeners().blocks.extract(pointer)) {
    const ReportedBlock& block = entry.mapped();
    if (profile::is_on())
      profile::add_memory(block.kind, block.label, -static_cast<std::int64_t>(block.bytes));
    if (block.was_told)
      kokkos_tools::deallocateData(space_handle(block.kind), block.label, pointer, block.bytes);
    listeners().publish();
  }
}

// What is being recorded does not run, and a replay is an event of its own.
bool KernelEvent::is_nested() noexcept { return in_event || inside_kernel || is_recording(); }

std::uint64_t KernelEvent::open(KernelKind kind, std::string_view label, const char* space,
                                std::uint32_t instance, const char* functor, const char* tag,
                                const char* mangled) {
  using namespace kokkos_tools;
  constexpr decltype(&beginParallelFor) by_kind[] = {beginParallelFor, beginParallelReduce,
                                                     beginParallelScan};
  constexpr const char* patterns[] = {"for", "reduce", "scan"};
  std::uint64_t id = 0;
  if (tools_listen()) {
    std::string name(label.empty() ? type_in(functor) : label);
    if (label.empty() && tag != nullptr) name.append("/").append(type_in(tag));
    by_kind[static_cast<int>(kind)](name, tools_device_id(space, instance), &id);
  }
  // Inside the tool's event, so that the tool's waits are not taken for the kernel's time.
  if (profile::is_on()) {
    profile::begin_kernel(patterns[static_cast<int>(kind)], label, {space, instance},
                          {functor, tag, mangled});
  }
  in_event = true;
  return id;
}

// Tools and their users' filters know this event, and the unnamed fences, by Kokkos's names.
InitializationEvent::InitializationEvent(const void* data, bool by_memset, const char* space,
                                         std::uint32_t instance) {
  if (!is_profiling() || KernelEvent::is_nested() || data == nullptr) return;
  if (tools_listen()) {
    const std::string name = "Kokkos::View::initialization [" + label_of_block(data) +
                             (by_memset ? "] via memset" : "]");
    kokkos_tools::beginParallelFor(name, tools_device_id(space, instance), &event_.id_);
  }
  if (profile::is_on()) profile::begin_kernel("fill", "(initializing Views)", {space, instance});
  in_event = true;
  event_.open_ = true;
}

InitializationEvent::~InitializationEvent() = default;

void KernelEvent::close(KernelKind kind, std::uint64_t id) noexcept {
  using namespace kokkos_tools;
  constexpr decltype(&endParallelFor) by_kind[] = {endParallelFor, endParallelReduce,
                                                   endParallelScan};
  in_event = false;
  profile::end_call();
  if (tools_listen()) by_kind[static_cast<int>(kind)](id);
}

void FenceEvent::open(std::string_view label, const char* space, std::uint32_t instance) {
  if (KernelEvent::is_nested()) return;
  std::string name(label);
  if (name.empty()) {
    name = space != nullptr ? format_text("Kokkos::%s::fence: Unnamed Instance Fence", space)
                            : "Kokkos::fence: Unnamed Global Fence";
  }
  kokkos_tools::beginFence(
      name, tools_device_id(space != nullptr ? space : default_space_name, instance), &id_);
  is_open_ = true;
}

void CopyEvent::begin(const CopiedData& to, const CopiedData& from, std::size_t bytes) {
  if (KernelEvent::is_nested()) return;
  const auto label = [](const CopiedData& end) {
    return end.view != nullptr ? end.label(end.view) : "Scalar";
  };
  const std::string to_label = label(to);
  const std::string from_label = label(from);
  if (tools_listen()) {
    kokkos_tools::beginDeepCopy(space_handle(to.kind), to_label, const_cast<const void*>(to.data),
                                space_handle(from.kind), from_label,
                                const_cast<const void*>(from.data), bytes);
  }
  if (profile::is_on())
    profile::begin_copy(to.kind, to_label, from.view != nullptr ? &from.kind : nullptr, from_label,
                        bytes);
  open_ = true;
}

void CopyEvent::close() noexcept {
  profile::end_call();
  kokkos_tools::endDeepCopy();
}

}  // namespace cohort::detail
