#include <cohort/backends/gpu/runtime/locks.hpp>

#include <cohort/backends/gpu/runtime/instance.hpp>

#include <atomic>
#include <map>
#include <mutex>
#include <vector>

namespace cohort::detail {
namespace {

/// Each device has its own copy of every module.
struct DeviceLocks {
  /// The modules that still use locks of their own.
  std::vector<const void*> separate;
  void* common_locks = nullptr;
};

struct Modules {
  std::mutex mutex;
  std::vector<const void*> loaded;
  /// The devices on which the locks are to be shared.
  std::map<int, DeviceLocks> sharing;
};

// Made on first use, since modules announce themselves while statics are being initialized.
Modules& modules() {
  static auto* const all = new Modules;
  return *all;
}

/// A module was loaded after the others began to share.
constinit std::atomic<bool> has_late_module{false};

/// The caller holds the mutex.
void point_at_common_locks(DeviceLocks& all, vendor::Stream stream) {
  constexpr const char* label = "the locks of atomics";
  if (all.common_locks == nullptr) {
    all.common_locks =
        allocate_or_fail(stream.device, MemoryKind::device, lock_count * sizeof(unsigned), label);
    vendor::fill(stream, all.common_locks, 0, lock_count * sizeof(unsigned));
  }
  void* arguments[] = {static_cast<void*>(&all.common_locks)};
  vendor::KernelCall call;
  call.label = label;
  for (; !all.separate.empty(); all.separate.pop_back()) {
    call.kernel = all.separate.back();
    vendor::launch(stream, call, arguments);
  }
  vendor::wait(stream);
}

}  // namespace

LockModule::LockModule(const void* kernel) noexcept : kernel_(kernel) {
  const std::lock_guard lock(modules().mutex);
  modules().loaded.push_back(kernel);
  for (auto& [device, locks] : modules().sharing) locks.separate.push_back(kernel);
  has_late_module = !modules().sharing.empty();
}

LockModule::~LockModule() {
  const std::lock_guard lock(modules().mutex);
  std::erase(modules().loaded, kernel_);
  for (auto& [device, locks] : modules().sharing) std::erase(locks.separate, kernel_);
}

void share_atomic_locks(vendor::Stream default_stream) {
  Modules& all = modules();
  const std::lock_guard lock(all.mutex);
  if (all.sharing.contains(default_stream.device)) return;
  DeviceLocks locks{all.loaded};
  // On the default stream, so that no kernel is running while its module changes locks.
  if (!locks.separate.empty()) {
    vendor::outside_capture([&] { point_at_common_locks(locks, default_stream); });
  }
  all.sharing[default_stream.device] = locks;
}

void share_late_atomic_locks() {
  if (!has_late_module.load(std::memory_order_acquire)) return;
  Modules& all = modules();
  const std::lock_guard lock(all.mutex);
  // A new module has launched nothing yet, and any stream but a new one may be under capture.
  vendor::outside_capture([&] {
    for (auto& [device, locks] : all.sharing) {
      const GpuInstance spare(gpu_device(device), vendor::create_stream(device), true, 0);
      point_at_common_locks(locks, spare.stream);
    }
  });
  has_late_module = false;
}

}  // namespace cohort::detail
