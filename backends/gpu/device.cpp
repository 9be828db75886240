// The process's GPU: its limits, its memory and its instances.
#include <cohort/backends/gpu/instance.hpp>
#include <cohort/backends/gpu/memory_cache.hpp>
#include <cohort/core/backend_hooks.hpp>
#include <cohort/core/device_choice.hpp>
#include <cohort/core/profiling.hpp>
#include <cohort/core/runtime.hpp>

#include <cstdint>
#include <mutex>
#include <ostream>
#include <random>
#include <set>
#include <utility>

namespace cohort::detail {
namespace {

struct Gpu {
  Gpu(int device, vendor::DeviceInfo opened, CacheLimits cache_limits)
      : id(device),
        info(std::move(opened)),
        cache(cache_limits),
        default_instance(vendor::create_stream(), true) {}

  GpuInstance* add(GpuInstance* instance) {
    const std::lock_guard lock(mutex);
    instances.insert(instance);
    return instance;
  }

  int id;
  vendor::DeviceInfo info;
  MemoryCache cache;
  GpuInstance default_instance;
  std::mutex mutex;
  std::set<GpuInstance*> instances;
};

// Never destroyed, since static Views and instances may outlive every other static.
Gpu* gpu = nullptr;

Gpu& running_gpu() {
  require_initialized("a use of the GPU");
  return *gpu;
}

GpuInstance& resolve(GpuInstance* instance) {
  Gpu& running = running_gpu();
  share_late_atomic_locks();
  if (instance == nullptr) return running.default_instance;
  instance->require_own_thread();
  return *instance;
}

void* try_allocate(MemoryKind kind, std::size_t bytes, std::string_view label) {
  const std::size_t most = kind == MemoryKind::device ? gpu->info.limits.memory_bytes : PTRDIFF_MAX;
  return bytes <= most ? gpu->cache.allocate(kind, bytes, label) : nullptr;
}

}  // namespace

int start_gpu(const InitializationSettings& settings) {
  const Packing packing = !environment_switch("COHORT_PACK_TEAMS", true)   ? Packing::never
                          : environment_switch("COHORT_PACK_TEAMS", false) ? Packing::always
                                                                           : Packing::on_request;
  const bool use_cache = environment_switch("COHORT_MEMORY_CACHE", true);
  const bool use_large_cache = environment_switch("COHORT_MEMORY_CACHE", false);
  const int device = choose_device(
      settings, vendor::device_count(), [](const char* name) { return environment_text(name); },
      std::random_device()());
  vendor::DeviceInfo info = vendor::open_device(device);
  info.limits.packing = packing;
  const CacheLimits cache = !use_cache || !info.allocation_is_slow ? CacheLimits{}
                            : use_large_cache ? large_cache(info.limits.memory_bytes)
                                              : small_cache;
  gpu = new Gpu(device, std::move(info), cache);
  return device;
}

void stop_gpu() {
  give_back_launch_memory();
  gpu->cache.close();
}

void fence_gpu() { vendor::wait_for_device(); }

std::shared_ptr<void> mark_gpu(void* instance) {
  const vendor::Stream stream = stream_of(static_cast<GpuInstance*>(instance));
  refuse_capture(stream, "that is being tuned");
  return {vendor::put_mark(stream), vendor::destroy_mark};
}

std::optional<double> gpu_seconds_between(void* begin, void* end) {
  return vendor::seconds_between(begin, end);
}

std::string_view gpu_name() { return gpu->info.name; }
std::size_t gpu_free_bytes() { return vendor::free_bytes(); }

void describe_gpu(std::ostream& out) {
  const DeviceLimits& limits = gpu->info.limits;
  out << "GPU " << gpu->id << ": " << gpu->info.name << ", " << limits.multiprocessors
      << " multiprocessors, warps of " << limits.warp_size << ", " << limits.shared_per_block
      << " bytes on chip for a block, " << limits.memory_bytes << " bytes of memory\n";
}

void* allocate_or_fail(MemoryKind kind, std::size_t bytes, std::string_view label) {
  if (void* const pointer = try_allocate(kind, bytes, label)) return pointer;
  throw OutOfMemoryError(format_text(
      "cohort: out of %s memory: %s needs %zu bytes (the device has %zu free, of %zu). Free other "
      "Views, or make the problem smaller.",
      kind == MemoryKind::pinned ? "pinned host" : "device", in_quotes(label).c_str(), bytes,
      gpu_free_bytes(), gpu->info.limits.memory_bytes));
}

void give_back_launch_memory() {
  const std::lock_guard lock(gpu->mutex);
  gpu->default_instance.give_back_memory();
  for (GpuInstance* const instance : gpu->instances) instance->give_back_memory();
}

void give_back_cache() { gpu->cache.clear(); }

void* allocate_on_gpu(MemoryKind kind, std::size_t bytes, std::string_view label) {
  if (void* const pointer = try_allocate(kind, bytes, label)) return pointer;
  give_back_launch_memory();
  return allocate_or_fail(kind, bytes, label);
}

void free_on_gpu(MemoryKind kind, void* pointer, std::size_t bytes) {
  gpu->cache.deallocate(kind, pointer, bytes);
}

const DeviceLimits& gpu_limits() { return running_gpu().info.limits; }
std::size_t most_kept_level1() { return gpu_limits().memory_bytes / 64; }
int gpu_id() { return running_gpu().id; }
// A tool must find the kernel ended when it hears so.
bool gpu_can_poll() { return gpu->info.can_poll && !tool_is_loaded(); }

GpuInstance* create_gpu_instance() {
  Gpu& running = running_gpu();
  share_atomic_locks(running.default_instance.stream());
  return running.add(new GpuInstance(vendor::create_stream(), true));
}

GpuInstance* wrap_gpu_stream(vendor::Stream stream) {
  Gpu& running = running_gpu();
  if (const int device = vendor::device_of(stream); device != running.id) {
    fail(
        "cohort: the stream belongs to GPU %d, but this process uses GPU %d. Make the stream "
        "there, "
        "or choose its GPU with COHORT_DEVICE_ID.",
        device, running.id);
  }
  share_atomic_locks(running.default_instance.stream());
  return running.add(new GpuInstance(stream, false));
}

void hold(GpuInstance* instance) noexcept { instance->hold(); }

void release(GpuInstance* instance) noexcept {
  if (!instance->release()) return;
  {
    const std::lock_guard lock(gpu->mutex);
    gpu->instances.erase(instance);
  }
  delete instance;
}

vendor::Stream stream_of(GpuInstance* instance) { return resolve(instance).stream(); }

vendor::Stream lend_stream(GpuInstance* instance) {
  share_atomic_locks(running_gpu().default_instance.stream());
  return stream_of(instance);
}

void submit(GpuInstance* instance, const GpuLaunch& launch) { resolve(instance).submit(launch); }

void with_temporary(GpuInstance* instance, std::size_t bytes, std::string_view label,
                    FunctionRef<void(char*)> enqueue) {
  GpuInstance& lender = resolve(instance);
  lender.with_temporary(bytes, 2 * gpu->cache.capacity(), label, enqueue);
}

void with_level1(GpuInstance* instance, std::size_t bytes, std::string_view label,
                 FunctionRef<void(char*)> enqueue) {
  resolve(instance).with_temporary(bytes, most_kept_level1(), label, enqueue);
}

}  // namespace cohort::detail
