// The execution and memory spaces of a GPU. Each vendor layer gives them their public names.
#pragma once

#include <cohort/backends/gpu/runtime/devices.hpp>
#include <cohort/backends/gpu/runtime/launch.hpp>
#include <cohort/core/runtime/runtime.hpp>
#include <cohort/core/scratch/scratch_space.hpp>

#include <iosfwd>
#include <string_view>
#include <type_traits>

namespace cohort::detail {

struct GpuNames {
  const char *device, *pinned, *managed;
};

/// A vendor layer specialises this for its execution space.
template <class Execution>
inline constexpr GpuNames gpu_names{};

template <class Execution, MemoryKind Kind>
struct GpuMemory
    : MemorySpaceBase<
          GpuMemory<Execution, Kind>,
          std::conditional_t<Kind == MemoryKind::pinned, DefaultHostExecutionSpace, Execution>,
          Kind> {
  using size_type = unsigned;
  using index_type = int;

  static constexpr const char* name() {
    constexpr GpuNames names = gpu_names<Execution>;
    return Kind == MemoryKind::pinned    ? names.pinned
           : Kind == MemoryKind::managed ? names.managed
                                         : names.device;
  }

  /// The memory of another GPU than the default one. Throws if the machine has no such device.
  static GpuMemory on_device(int device) {
    GpuMemory space;
    space.device_ = checked_gpu_id(device);
    return space;
  }

  int impl_device() const { return device_; }

  // Kokkos's internal name, which libraries use.
  template <class Stream>
  static GpuMemory impl_create(int device, Stream /*stream*/) {
    return on_device(device);
  }

 private:
  int device_ = Placement::default_device;
};

/// Copies share one stream. A default-constructed one is the default instance.
template <class Self>
class GpuExecutionSpace : public Kokkos::CohortAssociated<Self> {
 public:
  using execution_space = Self;
  using memory_space = GpuMemory<Self, MemoryKind::device>;
  using device_type = Device<Self, memory_space>;
  using array_layout = LayoutLeft;
  using size_type = unsigned;
  using index_type = int;
  using scratch_memory_space = ScratchMemorySpace<Self>;
  using event_type = InstanceEvent;

  GpuExecutionSpace() = default;
  COHORT_FUNCTION GpuExecutionSpace(const GpuExecutionSpace& other) : instance_(other.instance_) {
    COHORT_IF_ON_HOST((if (instance_ != nullptr) retain(instance_);))
  }
  COHORT_FUNCTION GpuExecutionSpace& operator=(GpuExecutionSpace other) {
    GpuInstance* const old = instance_;
    instance_ = other.instance_;
    other.instance_ = old;
    return *this;
  }
  COHORT_FUNCTION ~GpuExecutionSpace() {
    COHORT_IF_ON_HOST((if (instance_ != nullptr) release(instance_);))
  }

  /// An instance with a new stream, whose work may overlap that of the others.
  static Self create() { return create(gpu_id()); }

  /// The same on any GPU, numbered from 0 to num_devices() - 1. Throws for another number.
  static Self create(int device) { return adopt(create_gpu_instance(device)); }

  /// The GPU that its work runs on.
  int device_id() const { return gpu_id(instance_); }

  static constexpr const char* name() { return memory_space::name(); }

  void fence(std::string_view label = {}) const { fence_gpu(instance_, label); }

  /// An event that passes when the work so far on this instance has ended. Does not wait.
  event_type event() const { return gpu_event(instance_); }

  /// Later work on this instance waits for the event, of any space or device. The host does not.
  void wait(const event_type& event) const { wait_on_gpu(instance_, event); }

  /// Device memory that is allocated on this instance or a copy from now on is ready in the
  /// instance's order, and freeing it does not wait. Unlike Kokkos's, such a free is no fence.
  void set_stream_ordered_memory(bool ordered = true) const {
    set_orders_memory(instance_, ordered);
  }

  /// Of the default GPU.
  static int concurrency() {
    return gpu_limits().multiprocessors * gpu_limits().threads_per_multiprocessor;
  }

  void print_configuration(std::ostream& out, bool verbose = false) const {
    cohort::print_configuration(out, verbose);
  }

  friend bool operator==(const GpuExecutionSpace& a, const GpuExecutionSpace& b) {
    return a.instance_ == b.instance_;
  }
  friend GpuInstance* instance_of(const GpuExecutionSpace& space) { return space.instance_; }

  // For core, which cannot call the functions of devices.hpp that take no instance.
  static Self impl_default_on(int device) { return adopt(default_gpu_instance(device)); }
  static int impl_device_holding(const void* first, const void* second) {
    return gpu_holding(first, second);
  }

  // Kokkos's internal names, which libraries use.
  std::uint32_t impl_instance_id() const noexcept { return number_of(instance_); }
  static void impl_static_fence(std::string_view label) { cohort::fence(label); }

 protected:
  explicit GpuExecutionSpace(void* users_stream) : instance_(wrap_gpu_stream(users_stream)) {}
  void* stream() const { return lend_stream(instance_).handle; }

 private:
  static Self adopt(GpuInstance* instance) {
    Self space;
    space.instance_ = instance;
    return space;
  }

  GpuInstance* instance_ = nullptr;
};

}  // namespace cohort::detail
