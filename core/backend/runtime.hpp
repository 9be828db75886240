// The part of a backend that the compiled core calls. core/backend/contract.hpp has the rest of the
// contract.
#pragma once

#include <cohort/core/base/function_ref.hpp>
#include <cohort/core/base/spaces.hpp>
#include <cohort/core/plan/inputs.hpp>
#include <cohort/core/runtime/settings.hpp>

#include <iosfwd>
#include <memory>
#include <optional>

namespace cohort::detail {

/// initialize, finalize, fence and print_configuration call these on each Runtime of the build.
class Runtime {
 public:
  virtual void start(const InitializationSettings& /*settings*/) {}
  virtual void stop() { give_back_memory(); }
  /// Waits for the launches on all instances.
  virtual void fence() {}
  /// Frees what is kept for later launches. The caller holds no instance's lock.
  virtual void give_back_memory() {}
  /// The host threads that a launch on the default instance may use.
  virtual int thread_count() const { return 1; }
  virtual void describe(std::ostream& out) const = 0;

 protected:
  ~Runtime() = default;
};

/// A pool of host threads can also help a GPU's transfers.
class PoolRuntime : public Runtime {
 public:
  /// How many threads `on_each_thread` would have, if the calling thread called it now.
  virtual int copying_threads() const = 0;
  /// Calls `work(rank)` for each, with rank 0 first on the calling thread. It waits for no launch.
  virtual void on_each_thread(FunctionRef<void(int)> work) const = 0;

 protected:
  ~PoolRuntime() = default;
};

/// The names of the GPU's memory spaces, by default CUDA's, and the vendor's own profiler.
struct GpuProfiler {
  const char* device = "Cuda";
  const char* pinned = "CudaHostPinned";
  const char* managed = "CudaUVM";
  /// Null unless that profiler is attached.
  void (*push_range)(const char* name) = nullptr;
  void (*pop_range)() = nullptr;

  const char* name_of(MemoryKind kind) const {
    return kind == MemoryKind::device    ? device
           : kind == MemoryKind::pinned  ? pinned
           : kind == MemoryKind::managed ? managed
                                         : HostSpace::name();
  }
};

/// A GPU also has memory of its own, and times its own kernels.
class GpuRuntime : public Runtime {
 public:
  virtual void* allocate(MemoryKind kind, std::size_t bytes, std::string_view label,
                         Placement place) = 0;
  /// Whether `deallocate` looks after the work that may still use the memory. Otherwise none may.
  virtual bool frees_in_stream_order(const void* pointer) const = 0;
  virtual void deallocate(MemoryKind kind, void* pointer, std::size_t bytes) = 0;
  /// For a caller that cannot throw: a fault that `work` meets is left for the next wait to report.
  virtual void defer_faults(FunctionRef<void()> work) noexcept = 0;
  /// Needs no start. Throws NoDeviceError in place of 0.
  virtual int device_count() const = 0;
  /// The default device.
  virtual int device_id() const = 0;
  virtual std::string_view device_name() const = 0;
  /// `number` is as tools know the instance.
  virtual int device_of_instance(std::uint32_t number) const = 0;
  /// Of the open device that has these limits.
  virtual std::string_view name_of_device_with(const DeviceLimits& limits) const = 0;
  virtual GpuProfiler profiler() const = 0;
  /// Puts an event in an instance's stream.
  virtual std::shared_ptr<void> record_event(void* instance) = 0;
  /// Nothing, until the GPU has passed `end`.
  virtual std::optional<double> seconds_between(void* begin, void* end) = 0;
  virtual void wait_for_event(void* event) = 0;
  virtual bool has_passed(void* event) = 0;

 protected:
  ~GpuRuntime() = default;
};

/// What all host spaces share.
Runtime* host_runtime();
// Null in a build without that backend.
PoolRuntime* openmp_runtime();
GpuRuntime* gpu_runtime();

}  // namespace cohort::detail
