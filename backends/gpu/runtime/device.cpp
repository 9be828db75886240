// The GPU's Runtime: the process's device, its memory and its instances.
#include <cohort/backends/gpu/runtime/instance.hpp>
#include <cohort/backends/gpu/runtime/memory_cache.hpp>
#include <cohort/backends/gpu/runtime/transfer.hpp>
#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/runtime/device_choice.hpp>
#include <cohort/core/runtime/runtime.hpp>
#include <cohort/core/tools/listeners.hpp>

#include <cstdint>
#include <mutex>
#include <ostream>
#include <random>
#include <set>
#include <utility>

namespace cohort::detail {
namespace {

struct Gpu : GpuDevice {
  Gpu(GpuDevice opened, CacheLimits cache_limits)
      : GpuDevice(std::move(opened)),
        cache(cache_limits),
        default_instance(*this, vendor::create_stream(), true, last_number) {}

  GpuInstance* add_instance(vendor::Stream stream, bool owns_stream) {
    const std::lock_guard lock(mutex);
    return *instances.insert(new GpuInstance(*this, stream, owns_stream, ++last_number)).first;
  }

  void* try_allocate(MemoryKind kind, std::size_t bytes, std::string_view label) {
    const std::size_t most = kind == MemoryKind::device ? info.limits.memory_bytes : PTRDIFF_MAX;
    return bytes <= most ? cache.allocate(kind, bytes, label) : nullptr;
  }

  MemoryCache cache;
  std::uint32_t last_number = 1;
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

const GpuDevice& gpu_of(const GpuInstance* instance) {
  return instance != nullptr ? instance->device : running_gpu();
}

/// For a stream beside the default one, whose kernels may run at the same time.
Gpu& gpu_with_shared_locks() {
  share_atomic_locks(running_gpu().default_instance.stream);
  return *gpu;
}

class VendorRuntime final : public GpuRuntime {
  void start(const InitializationSettings& settings) override {
    const Packing packing = !environment_switch("COHORT_PACK_TEAMS", true)   ? Packing::never
                            : environment_switch("COHORT_PACK_TEAMS", false) ? Packing::always
                                                                             : Packing::on_request;
    const bool use_cache = environment_switch("COHORT_MEMORY_CACHE", true);
    const bool use_large_cache = environment_switch("COHORT_MEMORY_CACHE", false);
    const int id = choose_device(
        settings, vendor::device_count(), [](const char* name) { return environment_text(name); },
        std::random_device()());
    vendor::DeviceInfo info = vendor::open_device(id);
    info.limits.packing = packing;
    const CacheLimits cache = !use_cache || !info.allocation_is_slow ? CacheLimits{}
                              : use_large_cache ? large_cache(info.limits.memory_bytes)
                                                : small_cache;
    gpu = new Gpu({id, std::move(info)}, cache);
  }

  void stop() override {
    give_back_memory();
    gpu->cache.close();
  }

  void fence() override {
    if (is_initialized()) vendor::wait_for_device();
  }

  void give_back_memory() override {
    give_back_transfer_memory();
    const std::lock_guard lock(gpu->mutex);
    gpu->default_instance.give_back_memory();
    for (GpuInstance* const instance : gpu->instances) instance->give_back_memory();
  }

  void describe(std::ostream& out) const override {
    const DeviceLimits& limits = gpu->info.limits;
    out << "GPU " << gpu->id << ": " << gpu->info.name << ", " << limits.multiprocessors
        << " multiprocessors, warps of " << limits.warp_size << ", " << limits.shared_per_block
        << " bytes on chip for a block, " << limits.memory_bytes << " bytes of memory\n";
  }

  void* allocate(MemoryKind kind, std::size_t bytes, std::string_view label) override {
    if (void* const pointer = gpu->try_allocate(kind, bytes, label)) return pointer;
    give_back_memory();
    return allocate_or_fail(kind, bytes, label);
  }

  void deallocate(MemoryKind kind, void* pointer, std::size_t bytes) override {
    gpu->cache.deallocate(kind, pointer, bytes);
  }

  int device_count() const override { return vendor::device_count(); }
  int device_id() const override { return gpu->id; }
  std::string_view device_name() const override { return gpu->info.name; }
  GpuProfiler profiler() const override { return vendor::find_profiler(); }

  std::shared_ptr<void> record_event(void* instance) override {
    const vendor::Stream stream = stream_of(static_cast<GpuInstance*>(instance));
    refuse_capture(stream, {}, "is being tuned");
    return event_in(stream);
  }

  std::optional<double> seconds_between(void* begin, void* end) override {
    return vendor::seconds_between(begin, end);
  }
};

constinit VendorRuntime the_gpu_runtime;

}  // namespace

GpuRuntime* gpu_runtime() { return &the_gpu_runtime; }

GpuInstance& resolve(GpuInstance* instance) {
  share_late_atomic_locks(running_gpu());
  if (instance == nullptr) return gpu->default_instance;
  instance->require_own_thread();
  return *instance;
}

void* allocate_or_fail(MemoryKind kind, std::size_t bytes, std::string_view label) {
  if (void* const pointer = gpu->try_allocate(kind, bytes, label)) return pointer;
  refuse_allocation(kind, bytes, label,
                    format_text("The device has %zu free, of %zu.", vendor::free_bytes(),
                                gpu->info.limits.memory_bytes));
}

void give_back_cache() { gpu->cache.clear(); }

const DeviceLimits& gpu_limits(GpuInstance* instance) { return gpu_of(instance).info.limits; }

int gpu_id(GpuInstance* instance) { return gpu_of(instance).id; }

const void* gpu_properties() { return running_gpu().info.properties; }

std::uint32_t number_of(const GpuInstance* instance) noexcept {
  return instance != nullptr ? instance->number : 1;
}

GpuInstance* create_gpu_instance() {
  return gpu_with_shared_locks().add_instance(vendor::create_stream(), true);
}

GpuInstance* wrap_gpu_stream(vendor::Stream stream) {
  const int ours = gpu_id();
  if (const int device = vendor::device_of(stream); device != ours) {
    fail(
        "cohort: the stream belongs to GPU %d, but this process uses GPU %d. Make the stream "
        "there, or choose its GPU with COHORT_DEVICE_ID.",
        device, ours);
  }
  return gpu_with_shared_locks().add_instance(stream, false);
}

void retain(GpuInstance* instance) noexcept {
  instance->references.fetch_add(1, std::memory_order_relaxed);
}

void release(GpuInstance* instance) noexcept {
  if (instance->references.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  {
    const std::lock_guard lock(gpu->mutex);
    gpu->instances.erase(instance);
  }
  delete instance;
}

vendor::Stream stream_of(GpuInstance* instance) { return resolve(instance).stream; }

void fence_gpu(GpuInstance* instance, std::string_view label) {
  const FenceEvent event(label, default_space_name, number_of(instance));
  vendor::wait(stream_of(instance));
}

vendor::Stream lend_stream(GpuInstance* instance) {
  gpu_with_shared_locks();
  return stream_of(instance);
}

void with_temporary(GpuInstance* instance, std::size_t bytes, std::string_view label,
                    FunctionRef<void(char*)> enqueue) {
  resolve(instance).with_temporary(bytes, 2 * gpu->cache.capacity(), label, enqueue);
}

void with_level1(GpuInstance* instance, std::size_t bytes, std::string_view label,
                 FunctionRef<void(char*)> enqueue) {
  GpuInstance& lender = resolve(instance);
  lender.with_temporary(bytes, lender.most_kept_level1(), label, enqueue);
}

}  // namespace cohort::detail
