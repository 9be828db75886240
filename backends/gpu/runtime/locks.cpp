#include <cohort/backends/gpu/runtime/locks.hpp>

#include <cohort/backends/gpu/runtime/instance.hpp>

#include <atomic>
#include <mutex>
#include <vector>

namespace cohort::detail {
namespace {

struct Modules {
  std::mutex mutex;
  /// Those that still use locks of their own.
  std::vector<const void*> separate;
  /// Set once the locks are to be shared.
  bool is_sharing = false;
  void* common_locks = nullptr;
};

// Made on first use, since modules announce themselves while statics are being initialized.
Modules& modules() {
  static auto* const all = new Modules;
  return *all;
}

/// A module was loaded after the others began to share.
constinit std::atomic<bool> has_late_module{false};

/// The caller holds the mutex.
void point_at_common_locks(Modules& all, vendor::Stream stream) {
  constexpr const char* label = "the locks of atomics";
  if (all.common_locks == nullptr) {
    all.common_locks = allocate_or_fail(MemoryKind::device, lock_count * sizeof(unsigned), label);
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
  modules().separate.push_back(kernel);
  has_late_module = modules().is_sharing;
}

LockModule::~LockModule() {
  const std::lock_guard lock(modules().mutex);
  std::erase(modules().separate, kernel_);
}

void share_atomic_locks(vendor::Stream default_stream) {
  Modules& all = modules();
  const std::lock_guard lock(all.mutex);
  if (all.is_sharing) return;
  // On the default stream, so that no kernel is running while its module changes locks.
  if (!all.separate.empty()) {
    vendor::outside_capture([&] { point_at_common_locks(all, default_stream); });
  }
  all.is_sharing = true;
}

void share_late_atomic_locks(const GpuDevice& device) {
  if (!has_late_module.load(std::memory_order_acquire)) return;
  Modules& all = modules();
  const std::lock_guard lock(all.mutex);
  // A new module has launched nothing yet, and any stream but a new one may be under capture.
  vendor::outside_capture([&] {
    const GpuInstance spare(device, vendor::create_stream(), true, 0);
    point_at_common_locks(all, spare.stream);
  });
  has_late_module = false;
}

}  // namespace cohort::detail
