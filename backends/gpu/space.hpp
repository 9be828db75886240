// The execution and memory spaces of a GPU. Each vendor layer gives them their public names.
#pragma once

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
  static Self create() {
    Self space;
    space.instance_ = create_gpu_instance();
    return space;
  }

  static constexpr const char* name() { return memory_space::name(); }

  void fence(std::string_view label = {}) const { fence_gpu(instance_, label); }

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

  // Kokkos's internal names, which libraries use.
  std::uint32_t impl_instance_id() const noexcept { return number_of(instance_); }
  static void impl_static_fence(std::string_view label) { cohort::fence(label); }

 protected:
  explicit GpuExecutionSpace(vendor::Stream users_stream)
      : instance_(wrap_gpu_stream(users_stream)) {}
  vendor::Stream stream() const { return lend_stream(instance_); }

 private:
  GpuInstance* instance_ = nullptr;
};

}  // namespace cohort::detail
