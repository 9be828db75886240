// Which device an address belongs to, and the errors for using it from another.
#include <cohort/backends/gpu/memory/allocations.hpp>
#include <cohort/backends/gpu/runtime/devices.hpp>
#include <cohort/backends/gpu/runtime/instance.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <cstring>
#include <mutex>

namespace cohort::detail {
namespace {

vendor::Location location_of(int user, const void* address) {
  return uses_several_gpus() && address != nullptr ? vendor::locate(user, address)
                                                   : vendor::Location{};
}

constexpr const char* way_out =
    "Use an instance of that GPU, or deep_copy the View to one on this GPU.";

struct Suspect {
  std::mutex mutex;
  std::string text;
};

Suspect& suspect() {
  static Suspect& kept = *new Suspect;  // Never destroyed, since static objects may launch.
  return kept;
}

}  // namespace

int gpu_holding(const void* first, const void* second) {
  const int usual = gpu_id();
  int device = location_of(usual, first).device;
  if (device < 0) device = location_of(usual, second).device;
  return device < 0 ? usual : device;
}

GpuInstance* default_gpu_instance(int device) {
  if (device < 0 || device == gpu_id()) return nullptr;
  GpuInstance& instance = default_instance_of(device);
  retain(&instance);
  return &instance;
}

bool gpu_reaches(GpuInstance* instance, const void* address) {
  if (!uses_several_gpus()) return true;
  const vendor::Location location = location_of(gpu_id(instance), address);
  return location.is_reachable && location.is_certain;
}

void require_reach(GpuInstance* instance, const void* address, const char* action,
                   std::string_view label) {
  if (!uses_several_gpus()) return;
  const int user = gpu_id(instance);
  const vendor::Location location = location_of(user, address);
  if (location.is_reachable) return;
  const auto block = find_allocation(address);
  fail("cohort: %s%s%s runs on GPU %d, but its View%s%s is on GPU %d. %s", action,
       label.empty() ? "" : " ", label.empty() ? "" : in_quotes(label).c_str(), user,
       block ? " " : "", block ? in_quotes(block->label).c_str() : "", location.device, way_out);
}

void note_views_out_of_reach(int device, std::string_view label, const void* functor,
                             std::size_t bytes) {
  for (std::size_t at = 0; at + sizeof(void*) <= bytes; at += sizeof(void*)) {
    const void* word = nullptr;
    std::memcpy(static_cast<void*>(&word), static_cast<const char*>(functor) + at, sizeof word);
    const auto block = find_allocation(word, /*except_on=*/device);
    if (!block || vendor::locate(device, word).is_reachable) continue;
    const std::lock_guard lock(suspect().mutex);
    suspect().text = format_text(
        "The cause may be the kernel %s, which ran on GPU %d and holds the View %s of GPU %d. %s",
        in_quotes(label).c_str(), device, in_quotes(block->label).c_str(), block->device, way_out);
    return;
  }
}

std::string suspected_cause() {
  const std::lock_guard lock(suspect().mutex);
  return suspect().text.empty() ? "The cause may be an earlier kernel." : suspect().text;
}

}  // namespace cohort::detail
