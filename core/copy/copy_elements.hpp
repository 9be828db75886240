// Copies and fills strided arrays, within and between memory spaces. Ranks and layouts are erased
// here, so that a program has one instantiation for each value type and pair of spaces.
#pragma once

#include <cohort/core/copy/loop_nest.hpp>

#include <cstring>

namespace cohort::detail {

template <class T, class Device>
struct Elements {
  T* data;
  Shape shape;
};

template <class T, class V>
Elements<T, typename V::device_type> elements_of(const V& view) {
  return {view.data(), shape_of(view)};
}

/// Part of an element of any type.
template <class Integer>
struct [[gnu::may_alias]] RawWord {
  Integer bits;
};

/// Moves any type's bytes, in the widest words that its size and the addresses allow.
struct MoveWord {
  void* destination;
  const void* source;
  std::size_t word_bytes;

  static MoveWord widest(void* to, const void* from, std::size_t element_bytes) {
    const std::size_t bits = reinterpret_cast<std::uintptr_t>(to) |
                             reinterpret_cast<std::uintptr_t>(from) | element_bytes | 8;
    return {to, from, bits & (0 - bits)};
  }

  COHORT_FORCEINLINE void operator()(std::size_t to, std::size_t from) const {
    if (word_bytes == 8) return move<std::uint64_t>(to, from);
    if (word_bytes == 4) return move<std::uint32_t>(to, from);
    if (word_bytes == 2) return move<std::uint16_t>(to, from);
    move<std::uint8_t>(to, from);
  }

  template <class Integer>
  COHORT_FORCEINLINE void move(std::size_t to, std::size_t from) const {
    using Word = RawWord<Integer>;
    static_cast<Word*>(destination)[to].bits = static_cast<const Word*>(source)[from].bits;
  }
};

template <class To, class From>
struct AssignElement {
  To* destination;
  const From* source;

  COHORT_ANY_CALLEE
  COHORT_FORCEINLINE void operator()(std::size_t to, std::size_t from) const {
    if constexpr (is_number<To>) {
      destination[to] = static_cast<To>(source[from]);
    } else {
      destination[to] = source[from];
    }
  }
};

template <class T>
struct FillElement {
  T* destination;
  T value;

  COHORT_ANY_CALLEE
  COHORT_FORCEINLINE void operator()(std::size_t to, std::size_t /*from*/) const {
    destination[to] = value;
  }
};

/// Fills with a value's bytes. Types of one size share the kernel, and it does not name them, which
/// nvcc would refuse for a private type.
template <class Integer, std::size_t Count>
struct FillWords {
  void* destination;
  Integer words[Count];

  COHORT_FORCEINLINE void operator()(std::size_t to, std::size_t /*from*/) const {
    auto* const element = static_cast<RawWord<Integer>*>(destination) + to * Count;
    for (std::size_t k = 0; k < Count; ++k) element[k].bits = words[k];
  }
};

template <class T>
auto filler_of(T* destination, const T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    using Integer =
        std::conditional_t<alignof(T) % 8 == 0, std::uint64_t,
                           std::conditional_t<alignof(T) == 4, std::uint32_t, std::uint8_t>>;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be the Integer itself
    FillWords<Integer, sizeof(T) / sizeof(Integer)> fill{destination, {}};
    std::memcpy(fill.words, &value, sizeof(T));
    return fill;
  } else {
    return FillElement<T>{destination, value};
  }
}

/// Elements with destructors own things. Where it can, the calling thread assigns them one by one.
template <class T, class... Memory>
inline constexpr bool assigned_on_host =
    // NOLINTNEXTLINE(misc-redundant-expression): both ends may be in one space
    !std::is_trivially_destructible_v<T> && (... && host_can_access<Memory>);

/// A copy of such an element's bytes may differ from an assignment.
template <class T>
inline constexpr bool has_own_assignment =
    std::is_copy_assignable_v<T> && !std::is_trivially_copy_assignable_v<T>;

/// Whether `Instance` can do such a copy or fill. A GPU can if it reaches one end, unless that
/// would bypass an assignment that the host could make.
template <class Instance, class T, class... Memory>
constexpr bool can_write() {
  if constexpr (!AnyExecutionSpace<Instance>) {
    return false;
  } else if constexpr (runs_on_gpu<Instance>) {
    constexpr bool only_host_assigns = has_own_assignment<T> && (... && host_can_access<Memory>) &&
                                       !(... && can_access<Instance, Memory>());
    return !assigned_on_host<T, Memory...> && !only_host_assigns &&
           (... || can_access<Instance, Memory>());
  } else {
    return (... && host_can_access<Memory>);
  }
}

/// The space that does it for a blocking call: the destination's own, if it can.
template <class Own, class T, class... Memory>
using CopySpace =
    std::conditional_t<can_write<Own, T, Memory...>(), Own,
                       std::conditional_t<(... && host_can_access<Memory>),
                                          DefaultHostExecutionSpace, DefaultExecutionSpace>>;

/// Waits for the work that a call given `instance` must follow.
template <class Instance>
void wait_for([[maybe_unused]] const Instance& instance) {
  if constexpr (AnyExecutionSpace<Instance>) {
    instance.fence();
  } else {
    cohort::fence();
  }
}

/// `space` reaches both arrays, or they are contiguous.
template <class Execution>
void move_bytes(const Execution& space, void* to, const Shape& to_shape, const void* from,
                const Shape& from_shape, std::size_t element_bytes) {
  const MoveWord move = MoveWord::widest(to, from, element_bytes);
  const LoopNest nest = plan_loops(to_shape, from_shape, element_bytes / move.word_bytes);
  if (nest.contiguous()) {
    Backend<Execution>::copy_bytes(space, to, from, nest.count * move.word_bytes);
  } else {
    run_nest<false>("cohort::deep_copy", space, nest, move);
  }
}

inline constexpr std::string_view staging_label = "deep_copy's staging buffer";

template <class Memory, class Gpu>
auto space_reaching([[maybe_unused]] const Gpu& gpu, [[maybe_unused]] const void* data) {
  if constexpr (can_access<Gpu, Memory>()) {
    return gpu_reaches(instance_of(gpu), data) ? gpu : instance_near<Gpu>(data);
  } else {
    return typename Memory::execution_space();
  }
}

/// Between host and device memory, or two GPUs, only contiguous bytes can travel, so either end may
/// need packing. Blocks, since the buffers must outlive the copy.
template <class Gpu, class To, class ToDevice, class From, class FromDevice>
void copy_staged(const Gpu& gpu, const Elements<To, ToDevice>& to,
                 const Elements<const From, FromDevice>& from) {
  using ToMemory = typename ToDevice::memory_space;
  using FromMemory = typename FromDevice::memory_space;
  // The bytes travel in the host's order, which leaves any transposing to the GPU.
  const Shape packed = packed_like(can_access<Gpu, FromMemory>() ? to.shape : from.shape);
  const std::size_t bytes = plan_loops(packed, packed).count * sizeof(From);
  const auto buffer = [&](MemoryKind kind, const void* near, Owner& owner) {
    const NewAllocation made =
        allocate_record(kind, staging_label, packed, sizeof(From), alignof(From),
                        {Gpu::impl_device_holding(near, nullptr)});
    owner = Owner(made.record);
    return static_cast<From*>(made.data);
  };

  Owner outgoing_owner;
  Owner incoming_owner;
  const From* outgoing = from.data;
  gpu.fence();  // The host is about to touch memory that earlier copies may be using.
  if (!plan_loops(packed, from.shape).contiguous()) {
    From* const gathered = buffer(FromMemory::kind, from.data, outgoing_owner);
    const auto space = space_reaching<FromMemory>(gpu, from.data);
    move_bytes(space, gathered, packed, from.data, from.shape, sizeof(From));
    if (!gpu_reaches(instance_of(gpu), from.data)) space.fence();
    outgoing = gathered;
  }
  if (std::is_same_v<To, From> && plan_loops(to.shape, packed).contiguous()) {
    Backend<Gpu>::copy_bytes(gpu, to.data, outgoing, bytes);
  } else {
    From* const incoming = buffer(ToMemory::kind, to.data, incoming_owner);
    Backend<Gpu>::copy_bytes(gpu, incoming, outgoing, bytes);
    gpu.fence();
    const auto space = space_reaching<ToMemory>(gpu, to.data);
    if constexpr (std::is_same_v<To, From>) {
      move_bytes(space, to.data, to.shape, incoming, packed, sizeof(To));
    } else {
      run_nest<false>("cohort::deep_copy", space, plan_loops(to.shape, packed),
                      AssignElement<To, From>{to.data, incoming});
    }
    if (!gpu_reaches(instance_of(gpu), to.data)) space.fence();
  }
  gpu.fence();
}

/// Copies at least one element. `Contiguous` promises that the arrays are, and saves a kernel. An
/// element's own assignment is called unless `Contiguous` is set or no space reaches both arrays.
template <bool Contiguous, class Instance, class To, class ToDevice, class From, class FromDevice>
void copy_elements(const Instance& instance, const Elements<To, ToDevice>& to,
                   const Elements<const From, FromDevice>& from) {
  using ToMemory = typename ToDevice::memory_space;
  using FromMemory = typename FromDevice::memory_space;
  constexpr bool in_order = assigned_on_host<To, ToMemory, FromMemory>;
  constexpr bool as_bytes = std::is_same_v<To, From> && !in_order;

  if constexpr (!can_write<Instance, To, ToMemory, FromMemory>()) {
    wait_for(instance);
    using Space = CopySpace<typename ToDevice::execution_space, To, ToMemory, FromMemory>;
    const auto space = instance_near<Space>(to.data, from.data);
    copy_elements<Contiguous>(space, to, from);
    space.fence();
  } else if constexpr (!(Contiguous && as_bytes) && can_access<Instance, ToMemory>() &&
                       can_access<Instance, FromMemory>()) {
    if constexpr (runs_on_gpu<Instance>) {
      auto* const gpu = instance_of(instance);
      if (!(gpu_reaches(gpu, to.data) && gpu_reaches(gpu, from.data)) &&
          !(as_bytes && !has_own_assignment<To> && plan_loops(to.shape, from.shape).contiguous())) {
        return copy_staged(instance, to, from);
      }
    }
    if constexpr (as_bytes && !has_own_assignment<To>) {
      move_bytes(instance, to.data, to.shape, from.data, from.shape, sizeof(To));
    } else {
      run_nest<in_order>("cohort::deep_copy", instance, plan_loops(to.shape, from.shape),
                         AssignElement<To, From>{to.data, from.data});
    }
  } else {
    const LoopNest nest = plan_loops(to.shape, from.shape);
    if constexpr (!(Contiguous && as_bytes)) {
      if (!as_bytes || !nest.contiguous()) return copy_staged(instance, to, from);
    }
    Backend<Instance>::copy_bytes(instance, to.data, from.data, nest.count * sizeof(To));
  }
}

/// Fills at least one element.
template <class Instance, class T, class Device>
void fill_elements(const Instance& instance, const Elements<T, Device>& to, const T& value) {
  using Memory = typename Device::memory_space;
  if constexpr (!can_write<Instance, T, Memory>()) {
    wait_for(instance);
    const auto space =
        instance_near<CopySpace<typename Device::execution_space, T, Memory>>(to.data);
    fill_elements(space, to, value);
    space.fence();
  } else {
    require_on_gpu_of(instance, to.data, "deep_copy");
    const LoopNest nest = plan_loops(to.shape, to.shape);
    if constexpr (std::is_trivially_copyable_v<T>) {
      const auto* const bytes = reinterpret_cast<const unsigned char*>(&value);
      const bool one_byte_repeated = std::memcmp(bytes, bytes + 1, sizeof(T) - 1) == 0;
      if (one_byte_repeated && nest.contiguous()) {
        return Backend<Instance>::fill_bytes(instance, to.data, bytes[0], nest.count * sizeof(T));
      }
    }
    run_nest<assigned_on_host<T, Memory>>("cohort::deep_copy", instance, nest,
                                          filler_of(to.data, value));
  }
}

}  // namespace cohort::detail
