// What execution and memory spaces are, which can reach which, and the host's memory space.
#pragma once

#include <cohort/core/base/associated.hpp>
#include <cohort/core/macros.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace cohort {

struct LayoutLeft;
struct LayoutRight;

template <class T>
concept AnyExecutionSpace = std::same_as<std::remove_cv_t<T>, typename T::execution_space>;

template <class T>
concept AnyMemorySpace = std::same_as<std::remove_cv_t<T>, typename T::memory_space>;

template <class T>
struct is_execution_space : std::bool_constant<AnyExecutionSpace<T>> {};
template <class T>
struct is_memory_space : std::bool_constant<AnyMemorySpace<T>> {};
template <class T>
inline constexpr bool is_execution_space_v = AnyExecutionSpace<T>;
template <class T>
inline constexpr bool is_memory_space_v = AnyMemorySpace<T>;

/// An execution space paired with the memory that it works on.
template <class Execution, class Memory>
struct Device {
  using execution_space = Execution;
  using memory_space = Memory;
  using device_type = Device;
};

namespace detail {

enum class MemoryKind : std::uint8_t { host, device, pinned, managed, scratch };

/// Every allocation is aligned to at least this.
inline constexpr std::size_t memory_alignment = 256;

/// Which GPU an allocation is for: that of an instance, or that of a memory space.
struct Placement {
  static constexpr int default_device = -1;

  int device = default_device;
  bool has_gpu_instance = false;
  void* gpu_instance = nullptr;
};

/// `instance` may be of any type; only a GPU's counts.
template <class Instance>
Placement placement_of([[maybe_unused]] const Instance& instance,
                       int device = Placement::default_device) {
  if constexpr (runs_on_gpu<Instance>) {
    return {device, true, instance_of(instance)};
  } else {
    return {device};
  }
}

/// For a call that was given no instance: the default one, on the GPU that holds `first` or,
/// failing that, `second`.
template <class Space>
Space instance_near([[maybe_unused]] const void* first,
                    [[maybe_unused]] const void* second = nullptr) {
  if constexpr (runs_on_gpu<Space>) {
    return Space::impl_default_on(Space::impl_device_holding(first, second));
  } else {
    return Space();
  }
}

/// The memory space of the GPU that holds `address`.
template <class Memory>
Memory memory_near([[maybe_unused]] const void* address) {
  if constexpr (Memory::kind == MemoryKind::device) {
    return Memory::on_device(Memory::execution_space::impl_device_holding(address, nullptr));
  } else {
    return Memory();
  }
}

/// Throws if the address is on another GPU than the instance's, and out of its kernels' reach.
template <class Space>
void require_on_gpu_of([[maybe_unused]] const Space& instance, [[maybe_unused]] const void* address,
                       [[maybe_unused]] const char* action) {
  if constexpr (runs_on_gpu<Space>) require_reach(instance_of(instance), address, action);
}

/// Throws, naming the label and the size, when memory has run out. Zero bytes give null.
void* allocate_bytes(MemoryKind kind, std::size_t bytes, std::string_view label,
                     Placement place = {});

/// Throws the OutOfMemoryError for that request.
[[noreturn]] void refuse_allocation(MemoryKind kind, std::size_t bytes, std::string_view label,
                                    std::string_view remark = {});

/// As allocate_bytes, for the library's own use: profilers do not hear of it.
void* allocate_on_host(std::size_t bytes, std::string_view label);
/// Waits for no kernel.
void free_on_host(void* pointer) noexcept;

/// For host memory that is about to be written whole: it then streams faster, and is first touched
/// much faster. Memory that is touched here and there would all become resident.
void advise_huge_pages(void* pointer, std::size_t bytes);

bool has_only_zeros(const void* object, std::size_t bytes);

/// Waits for running kernels first, unless it was allocated in stream order. Safe after finalize.
void free_bytes(MemoryKind kind, void* pointer, std::size_t bytes) noexcept;

/// What a backend does for its execution spaces; core/backend/contract.hpp lists the members.
template <class Space>
struct Backend {
  /// A policy may name a space that cannot launch it.
  struct Member;
};

// State is defined in the compiled library. An inline variable would exist once in each shared
// object that is built with hidden visibility.

/// True on a host thread while it runs a kernel's body.
extern constinit thread_local bool inside_kernel;

/// True while Views are to act as in device code, which counts no references.
extern constinit thread_local bool views_are_bytes;

template <class Self, class Execution, MemoryKind Kind>
struct MemorySpaceBase : Kokkos::CohortAssociated<Self> {
  using memory_space = Self;
  using execution_space = Execution;
  using device_type = Device<Execution, Self>;
  using size_type = std::size_t;
  using index_type = std::ptrdiff_t;
  static constexpr MemoryKind kind = Kind;

  /// The GPU that it names. A GPU's spaces hide this.
  int impl_device() const { return Placement::default_device; }

  void* allocate(const char* label, std::size_t bytes, std::size_t /*bytes_in_use*/ = 0) const {
    return allocate_bytes(Kind, bytes, label, {static_cast<const Self&>(*this).impl_device()});
  }
  void* allocate(std::size_t bytes) const { return allocate("", bytes); }
  /// On the instance's GPU. The memory is ready for every instance, unless that one has
  /// stream-ordered memory.
  template <AnyExecutionSpace Instance>
  void* allocate(const Instance& instance, const char* label, std::size_t bytes,
                 std::size_t /*bytes_in_use*/ = 0) const {
    return allocate_bytes(Kind, bytes, label,
                          placement_of(instance, static_cast<const Self&>(*this).impl_device()));
  }
  template <AnyExecutionSpace Instance>
  void* allocate(const Instance& instance, std::size_t bytes) const {
    return allocate(instance, "", bytes);
  }
  void deallocate(void* pointer, std::size_t bytes) const { free_bytes(Kind, pointer, bytes); }
  void deallocate(const char* /*label*/, void* pointer, std::size_t bytes,
                  std::size_t /*bytes_in_use*/ = 0) const {
    deallocate(pointer, bytes);
  }
};

template <class Execution, class Memory>
constexpr bool can_access() {
  if constexpr (Memory::kind == MemoryKind::scratch) {
    return runs_on_gpu<Execution> == runs_on_gpu<typename Memory::execution_space>;
  } else {
    return Memory::kind != (runs_on_gpu<Execution> ? MemoryKind::host : MemoryKind::device);
  }
}

}  // namespace detail

struct HostSpace
    : detail::MemorySpaceBase<HostSpace, DefaultHostExecutionSpace, detail::MemoryKind::host> {
  static constexpr const char* name() { return "Host"; }
};

/// Asks the constructor of an execution space for what `create()` gives.
struct NewInstance {
  explicit NewInstance() = default;
};

/// `From` is an execution space, a memory space or a Device.
template <class From, class Memory>
struct SpaceAccessibility {
  /// Kernels of `From` can read and write `Memory`.
  static constexpr bool accessible =
      detail::can_access<typename From::execution_space, typename Memory::memory_space>();
  /// A View in `Memory` can be assigned to one in the memory of `From`.
  static constexpr bool assignable = From::memory_space::kind == Memory::memory_space::kind ||
                                     (accessible &&
                                      (From::memory_space::kind == detail::MemoryKind::host ||
                                       From::memory_space::kind == detail::MemoryKind::device) &&
                                      detail::runs_on_gpu<typename From::execution_space> ==
                                          detail::runs_on_gpu<typename Memory::execution_space>);
  static constexpr bool deepcopy = true;
  /// A space that runs where `From` does, on `Memory` if it can reach that.
  using space =
      std::conditional_t<accessible && !std::is_same_v<typename From::memory_space, Memory>,
                         Device<typename From::execution_space, Memory>, From>;
};

}  // namespace cohort
