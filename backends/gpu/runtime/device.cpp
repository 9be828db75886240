// The GPU's Runtime: the process's devices, and their instances.
#include <cohort/backends/gpu/graph/capture.hpp>
#include <cohort/backends/gpu/graph/executable.hpp>
#include <cohort/backends/gpu/memory/allocations.hpp>
#include <cohort/backends/gpu/runtime/devices.hpp>
#include <cohort/backends/gpu/runtime/instance.hpp>
#include <cohort/backends/gpu/runtime/transfer.hpp>
#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/runtime/device_choice.hpp>
#include <cohort/core/runtime/runtime.hpp>
#include <cohort/core/tools/listeners.hpp>

#include <cstdint>
#include <exception>
#include <mutex>
#include <ostream>
#include <random>
#include <set>
#include <utility>
#include <vector>

namespace cohort::detail {

constinit std::atomic<bool> has_opened_several_gpus{false};

namespace {

struct Gpu : GpuDevice {
  Gpu(int its_id, vendor::DeviceInfo its_info, CacheLimits cache_limits, std::uint32_t number)
      : GpuDevice{its_id, std::move(its_info), {its_id, cache_limits}},
        default_instance(*this, vendor::create_stream(its_id), true, number) {}

  GpuInstance default_instance;
};

/// A device is opened when the program first names it, since a context takes time and memory.
class Gpus {
 public:
  explicit Gpus(int count) : devices_(count) {}

  int count() const { return static_cast<int>(devices_.size()); }

  Gpu& open(int id) {
    if (id < 0 || id >= count()) {
      fail("cohort: there is no GPU %d. The devices of this process are numbered from 0 to %d.", id,
           count() - 1);
    }
    if (Gpu* const known = devices_[id]) return *known;
    const std::lock_guard opening(opening_mutex_);
    if (devices_[id] == nullptr) vendor::outside_capture([&] { add_device(id); });
    return *devices_[id];
  }

  /// The default device is first.
  void for_each_open(FunctionRef<void(Gpu&)> visit) {
    visit(*first);
    for (int id = 0; uses_several_gpus() && id < count(); ++id) {
      if (Gpu* const device = devices_[id]; device != nullptr && device != first) visit(*device);
    }
  }

  GpuInstance* add_instance(vendor::Stream stream, bool owns_stream) {
    auto* const instance =
        new GpuInstance(open(stream.device), stream, owns_stream, ++last_number_);
    list(*instance);
    return instance;
  }

  /// The default device.
  Gpu* first = nullptr;
  std::mutex instances_mutex;
  std::set<GpuInstance*> instances;

 private:
  void list(GpuInstance& instance) {
    instance.orders_memory = orders_memory_;
    const std::lock_guard lock(instances_mutex);
    instances.insert(&instance);
  }

  void add_device(int id) {
    vendor::DeviceInfo info = vendor::open_device(id);
    info.limits.packing = packing_;
    const CacheLimits cache = !use_cache_ || !info.allocation_is_slow ? CacheLimits{}
                              : use_large_cache_ ? large_cache(info.limits.memory_bytes)
                                                 : small_cache;
    auto* const device = new Gpu(id, std::move(info), cache, ++last_number_);
    list(device->default_instance);
    if (first == nullptr) first = device;
    has_opened_several_gpus = first != device;
    devices_[id] = device;
  }

  const Packing packing_ = !environment_switch("COHORT_PACK_TEAMS", true)   ? Packing::never
                           : environment_switch("COHORT_PACK_TEAMS", false) ? Packing::always
                                                                            : Packing::on_request;
  const bool use_cache_ = environment_switch("COHORT_MEMORY_CACHE", true);
  const bool use_large_cache_ = environment_switch("COHORT_MEMORY_CACHE", false);
  const bool orders_memory_ = environment_switch("COHORT_STREAM_ORDERED_MEMORY", false);
  std::mutex opening_mutex_;
  std::vector<std::atomic<Gpu*>> devices_;
  std::atomic<std::uint32_t> last_number_{0};
};

// Never destroyed, since static Views and instances may outlive every other static.
Gpus* gpus = nullptr;

constinit std::atomic<unsigned> faults_so_far{0};

Gpus& running_gpus() {
  require_initialized("a use of the GPU");
  return *gpus;
}

const GpuDevice& gpu_of(const GpuInstance* instance) {
  return instance != nullptr ? instance->device : *running_gpus().first;
}

/// For a stream beside the device's default one, whose kernels may run at the same time.
void share_locks_on(int device) {
  share_atomic_locks(running_gpus().open(device).default_instance.stream);
}

class VendorRuntime final : public GpuRuntime {
  void start(const InitializationSettings& settings) override {
    auto all = std::make_unique<Gpus>(vendor::device_count());
    all->open(choose_device(
        settings, all->count(), [](const char* name) { return environment_text(name); },
        std::random_device()()));
    gpus = all.release();
  }

  void stop() override {
    give_back_memory();
    gpus->for_each_open([](Gpu& device) { device.cache.close(); });
  }

  void fence() override {
    if (is_initialized()) wait_for_gpus();
  }

  void give_back_memory() override {
    if (is_recording()) return;  // Nothing can be freed without a wait.
    wait_for_gpus();
    give_back_capture_memory();
    GraphExecutable::give_back_spares();
    give_back_transfer_memory();
    for_each_instance([](GpuInstance& instance) { instance.give_back_memory(); });
  }

  void describe(std::ostream& out) const override {
    gpus->for_each_open([&](const Gpu& device) {
      const DeviceLimits& limits = device.info.limits;
      out << "GPU " << device.id << ": " << device.info.name << ", " << limits.multiprocessors
          << " multiprocessors, warps of " << limits.warp_size << ", " << limits.shared_per_block
          << " bytes on chip for a block, " << limits.memory_bytes << " bytes of memory\n";
    });
  }

  void* allocate(MemoryKind kind, std::size_t bytes, std::string_view label,
                 Placement place) override {
    return allocate_for_program(kind, bytes, label, place);
  }

  bool frees_in_stream_order(const void* pointer) const override {
    return is_freed_in_stream_order(pointer);
  }

  void deallocate(MemoryKind kind, void* pointer, std::size_t bytes) override {
    deallocate_for_program(kind, pointer, bytes);
  }

  void defer_faults(FunctionRef<void()> work) noexcept override { vendor::defer_faults(work); }

  int device_count() const override { return vendor::device_count(); }
  int device_id() const override { return gpus->first->id; }

  int device_of_instance(std::uint32_t number) const override {
    int id = device_id();
    if (!uses_several_gpus()) return id;
    for_each_instance([&](const GpuInstance& instance) {
      if (instance.number == number) id = instance.device.id;
    });
    return id;
  }

  std::string_view device_name() const override { return gpus->first->info.name; }

  std::string_view name_of_device_with(const DeviceLimits& limits) const override {
    std::string_view name = device_name();
    gpus->for_each_open([&](const Gpu& device) {
      if (device.info.limits == limits) name = device.info.name;
    });
    return name;
  }

  GpuProfiler profiler() const override { return vendor::find_profiler(); }

  std::shared_ptr<void> record_event(void* instance) override {
    const vendor::Stream stream = stream_of(static_cast<GpuInstance*>(instance));
    if (vendor::is_being_captured(stream)) {
      fail(
          "cohort: a kernel that is being tuned cannot be captured into a graph. Launch it outside "
          "the capture, or use record.");
    }
    return event_in(stream);
  }

  std::optional<double> seconds_between(void* begin, void* end) override {
    return vendor::seconds_between(begin, end);
  }

  void wait_for_event(void* event) override { vendor::wait_for_event(event); }
  bool has_passed(void* event) override { return vendor::has_passed(event); }
};

constinit VendorRuntime the_gpu_runtime;

}  // namespace

GpuRuntime* gpu_runtime() { return &the_gpu_runtime; }

GpuInstance& instance_or_default(GpuInstance* instance) {
  Gpus& all = running_gpus();
  return instance != nullptr ? *instance : all.first->default_instance;
}

/// For a call that puts no work on the instance, and so need not be part of a recording.
static GpuInstance& resolve_any(GpuInstance* instance) {
  GpuInstance& found = instance_or_default(instance);
  share_late_atomic_locks();
  if (instance != nullptr) found.require_own_thread();
  note_use(found);
  return some_thread_records_gpu ? instance_while_recording(found) : found;
}

GpuInstance& resolve(GpuInstance* instance, std::string_view label) {
  GpuInstance& found = resolve_any(instance);
  require_recorded(found, label);
  found.note_work();
  return found;
}

GpuDevice& gpu_device(int id) { return gpus->open(id); }
GpuDevice& default_gpu_device() { return *gpus->first; }
GpuInstance& default_instance_of(int device) { return gpus->open(device).default_instance; }
int checked_gpu_id(int device) { return running_gpus().open(device).id; }
bool machine_has_several_gpus() { return gpus->count() > 1; }

void wait_for_gpu(int device) {
  outside_gpu_recordings([&] { vendor::wait_for_device(device); });
}

void wait_for_gpus() {
  release_freed_blocks_after([] {
    // A device that has failed must not cut short the wait for the others.
    std::exception_ptr failure;
    gpus->for_each_open([&](const Gpu& device) {
      try {
        wait_for_gpu(device.id);
      } catch (...) {
        if (!failure) failure = std::current_exception();
      }
    });
    if (failure) std::rethrow_exception(failure);
  });
}

void for_each_instance(FunctionRef<void(GpuInstance&)> visit) {
  const std::lock_guard lock(gpus->instances_mutex);
  for (GpuInstance* const instance : gpus->instances) visit(*instance);
}

void count_fault() { ++faults_so_far; }
unsigned fault_count() { return faults_so_far.load(std::memory_order_relaxed); }

void* try_allocate(int device, MemoryKind kind, std::size_t bytes, std::string_view label) {
  GpuDevice& owner = gpu_device(device);
  const std::size_t most =
      kind == MemoryKind::device ? owner.info.limits.memory_bytes : PTRDIFF_MAX;
  return bytes <= most ? owner.cache.allocate(kind, bytes, label) : nullptr;
}

void* allocate_or_fail(int device, MemoryKind kind, std::size_t bytes, std::string_view label) {
  if (void* const pointer = try_allocate(device, kind, bytes, label)) return pointer;
  const std::string name = uses_several_gpus() ? format_text("GPU %d", device) : "The device";
  refuse_allocation(
      kind, bytes, label,
      format_text("%s has %zu free, of %zu.", name.c_str(), vendor::free_bytes(device),
                  gpu_device(device).info.limits.memory_bytes));
}

void give_back_cache() {
  gpus->for_each_open([](Gpu& device) { device.cache.clear(); });
}

const DeviceLimits& gpu_limits(GpuInstance* instance) { return gpu_of(instance).info.limits; }

int gpu_id(GpuInstance* instance) { return gpu_of(instance).id; }

const void* gpu_properties() { return gpu_of(nullptr).info.properties; }

std::uint32_t number_of(const GpuInstance* instance) noexcept {
  return instance != nullptr ? instance->number : 1;
}

GpuInstance* create_gpu_instance(int device) {
  share_locks_on(device);
  return gpus->add_instance(vendor::create_stream(device), true);
}

GpuInstance* wrap_gpu_stream(void* handle) {
  const int device = vendor::device_of({handle, gpu_id()});
  share_locks_on(device);
  return gpus->add_instance({handle, device}, false);
}

// An emulated kernel may copy an instance that is gone. As on a real GPU, it counts no references.

void retain(GpuInstance* instance) noexcept {
  if (views_are_bytes) return;
  instance->references.fetch_add(1, std::memory_order_relaxed);
}

void release(GpuInstance* instance) noexcept {
  if (views_are_bytes) return;
  if (instance->references.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  if (is_recording()) return current_recording->keep(share(*instance));  // Its end would wait.
  instance->wait_for_last_work();  // While a free in stream order can still find the instance.
  {
    const std::lock_guard lock(gpus->instances_mutex);
    gpus->instances.erase(instance);
  }
  delete instance;
}

vendor::Stream stream_of(GpuInstance* instance) { return resolve(instance).stream; }

void fence_gpu(GpuInstance* instance, std::string_view label) {
  refuse_recorded_fence(label);
  const FenceEvent event(label, default_space_name, number_of(instance));
  vendor::wait(stream_of(instance));
}

InstanceEvent gpu_event(GpuInstance* instance) {
  GpuInstance& found = resolve_any(instance);
  InstanceEvent event =
      event_on_gpu(found.device.id, vendor::record_event(found.stream), vendor::destroy_event);
  if (OwnCapture* const capture = OwnCapture::current(); capture && capture->includes(found)) {
    mark_as_recorded(event);
  }
  return event;
}

void wait_on_gpu(GpuInstance* instance, const InstanceEvent& event) {
  const bool is_recorded = is_of_this_recording(event, /*on_gpu=*/true);
  void* const handle = gpu_handle_of(event);
  if (handle == nullptr) return;  // A host's event has passed already.
  GpuInstance& waiter = resolve_any(instance);
  OwnCapture* const capture = OwnCapture::current();
  // A graph cannot wait for work outside it. Once that has ended, no replay needs to.
  if (capture != nullptr && !is_recorded && capture->includes(waiter)) return event.wait();
  vendor::wait_in_stream(waiter.stream, handle);
  if (capture != nullptr && is_recorded) capture->includes(waiter);
}

void set_orders_memory(GpuInstance* instance, bool orders) {
  instance_or_default(instance).orders_memory = orders;
}

vendor::Stream lend_stream(GpuInstance* instance) {
  share_locks_on(gpu_id(instance));
  return resolve_any(instance).stream;
}

void with_temporary(GpuInstance* instance, std::size_t bytes, std::string_view label,
                    FunctionRef<void(char*)> enqueue) {
  GpuInstance& lender = resolve(instance, label);
  lender.with_temporary(bytes, 2 * lender.device.cache.capacity(), label, enqueue);
}

void with_level1(GpuInstance* instance, std::size_t bytes, std::string_view label,
                 FunctionRef<void(char*)> enqueue) {
  GpuInstance& lender = resolve(instance, label);
  lender.with_temporary(bytes, lender.most_kept_level1(), label, enqueue);
}

}  // namespace cohort::detail
