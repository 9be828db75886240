#include <cohort/core/tools/events.hpp>

#include <cohort/core/tools/listeners.hpp>

namespace cohort::kokkos_tools {
namespace {

using detail::EventSet, detail::tools_listen, detail::listeners, detail::name_or_default;
using detail::tell, detail::tell_timed;

template <auto Event, class... Rest>
void open_range(std::string_view name, Rest... rest) {
  if (!tools_listen()) return;
  const std::string text = name_or_default(name);
  tell_timed<Event>(text.c_str(), rest...);
  if (const auto push = listeners().gpu.push_range) push(text.c_str());
}

template <auto Event, class... Id>
void close_range(Id... id) {
  if (!tools_listen()) return;
  if (const auto pop = listeners().gpu.pop_range) pop();
  tell_timed<Event>(id...);
}

/// A string is made only if something listens.
template <auto Event, class... Rest>
void tell_named(std::string_view name, Rest... rest) {
  if (tools_listen()) tell<Event>(name_or_default(name).c_str(), rest...);
}

}  // namespace

SpaceHandle make_space_handle(const char* name) {
  SpaceHandle handle{};
  std::string_view(name).copy(handle.name, sizeof(handle.name) - 1);
  return handle;
}

bool profileLibraryLoaded() { return tools_listen(); }

void beginParallelFor(std::string_view name, std::uint32_t device, std::uint64_t* id) {
  open_range<&EventSet::begin_parallel_for>(name, device, id);
}
void beginParallelReduce(std::string_view name, std::uint32_t device, std::uint64_t* id) {
  open_range<&EventSet::begin_parallel_reduce>(name, device, id);
}
void beginParallelScan(std::string_view name, std::uint32_t device, std::uint64_t* id) {
  open_range<&EventSet::begin_parallel_scan>(name, device, id);
}
void endParallelFor(std::uint64_t id) { close_range<&EventSet::end_parallel_for>(id); }
void endParallelReduce(std::uint64_t id) { close_range<&EventSet::end_parallel_reduce>(id); }
void endParallelScan(std::uint64_t id) { close_range<&EventSet::end_parallel_scan>(id); }

void beginFence(std::string_view name, std::uint32_t device, std::uint64_t* id) {
  tell_named<&EventSet::begin_fence>(name, device, id);
}
void endFence(std::uint64_t id) { tell<&EventSet::end_fence>(id); }

void createProfileSection(std::string_view name, std::uint32_t* id) {
  tell_named<&EventSet::create_profile_section>(name, id);
}
void startSection(std::uint32_t id) { tell_timed<&EventSet::start_profile_section>(id); }
void stopSection(std::uint32_t id) { tell_timed<&EventSet::stop_profile_section>(id); }
void destroyProfileSection(std::uint32_t id) { tell<&EventSet::destroy_profile_section>(id); }

void markEvent(std::string_view name) { tell_named<&EventSet::profile_event>(name); }

void declareMetadata(std::string_view key, std::string_view value) {
  if (tools_listen()) tell_named<&EventSet::declare_metadata>(key, std::string(value).c_str());
}

void allocateData(SpaceHandle space, std::string_view label, const void* data,
                  std::uint64_t bytes) {
  if (!tools_listen()) return;
  tell<&EventSet::allocate_data>(space, name_or_default(label).c_str(), data, bytes);
}

void deallocateData(SpaceHandle space, std::string_view label, const void* data,
                    std::uint64_t bytes) {
  if (!tools_listen()) return;
  tell<&EventSet::deallocate_data>(space, name_or_default(label).c_str(), data, bytes);
}

void beginDeepCopy(SpaceHandle to_space, std::string_view to_label, const void* to,
                   SpaceHandle from_space, std::string_view from_label, const void* from,
                   std::uint64_t bytes) {
  if (!tools_listen()) return;
  tell<&EventSet::begin_deep_copy>(to_space, name_or_default(to_label).c_str(), to, from_space,
                                   name_or_default(from_label).c_str(), from, bytes);
}
void endDeepCopy() { tell<&EventSet::end_deep_copy>(); }

void syncDualView(std::string_view label, const void* data, bool to_device) {
  tell_named<&EventSet::sync_dual_view>(label, data, to_device);
}
void modifyDualView(std::string_view label, const void* data, bool on_device) {
  tell_named<&EventSet::modify_dual_view>(label, data, on_device);
}

}  // namespace cohort::kokkos_tools

namespace cohort::detail {

void report_push(std::string_view name) {
  const std::scoped_lock lock(listeners().mutex);
  ++listeners().open_regions;
  kokkos_tools::open_range<&EventSet::push_region>(name);
  if (profile::is_on()) profile::push_region(name);
}

void report_pop() noexcept {
  const std::scoped_lock lock(listeners().mutex);
  if (listeners().open_regions == 0) return;
  --listeners().open_regions;
  if (profile::is_on()) profile::pop_region();
  kokkos_tools::close_range<&EventSet::pop_region>();
}

}  // namespace cohort::detail
