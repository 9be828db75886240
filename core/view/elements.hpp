// Constructs and destroys the elements of an allocation.
#pragma once

#include <cohort/core/launch/parallel_for.hpp>
#include <cohort/core/launch/range_policy.hpp>
#include <cohort/core/runtime/runtime.hpp>
#include <cohort/core/view/allocation.hpp>
#include <cohort/core/view/traits.hpp>
#include <cohort/core/view/view_alloc.hpp>

#include <cstdint>
#include <new>
#include <type_traits>

namespace cohort::detail {

template <class Execution, class Functor>
void for_each_index(std::string_view label, const Execution& space, std::size_t count,
                    const Functor& functor) {
  using Policy = RangePolicy<Execution, IndexType<std::int64_t>>;
  cohort::parallel_for(label, Policy(space, 0, static_cast<std::int64_t>(count)), functor);
}

/// One kernel serves both ends of an element's life.
template <class T>
struct ElementLifetime {
  T* data;
  bool begins;

  COHORT_ANY_CALLEE
  COHORT_FUNCTION void operator()(std::int64_t i) const {
    if (begins) {
      new (static_cast<void*>(data + i)) T();
    } else {
      data[i].~T();
    }
  }
};

template <class T, class Execution>
void destroy_in_parallel(void* data, std::size_t count) {
  if (!is_initialized()) return;  // A static View: no kernel can run any more.
  cohort::fence();
  for_each_index("cohort::View::destroy", instance_near<Execution>(data), count,
                 ElementLifetime<T>{static_cast<T*>(data), false});
}

template <class T>
void destroy_on_host(void* data, std::size_t count) {
  if (!inside_kernel) cohort::fence();
  while (count != 0) static_cast<T*>(data)[--count].~T();
}

template <class T>
void construct_on_host(const NewAllocation& made) {
  for (std::size_t i = 0; i < made.span; ++i) {
    new (static_cast<void*>(static_cast<T*>(made.data) + i)) T();
    // Each time, since the next constructor may throw.
    if constexpr (!std::is_trivially_destructible_v<T>) {
      destroy_on_release(made.record, destroy_on_host<T>, i + 1);
    }
  }
}

/// Zero-initialized, as all static objects are. Nothing writes to it.
template <class T>
inline T zero_object;

/// A null pointer to a member is not all zero bytes, and a class may hold one.
template <class T, class Instance>
void zero_initialize(const Instance& instance, char* data, std::size_t bytes) {
  if constexpr (std::is_member_object_pointer_v<T> || !std::is_scalar_v<T>) {
    const void* const zero = __builtin_addressof(zero_object<std::remove_volatile_t<T>>);
    if (!has_only_zeros(zero, sizeof(T))) {
      Backend<Instance>::copy_bytes(instance, data, zero, sizeof(T));
      for (std::size_t done = sizeof(T); done < bytes; done *= 2) {
        Backend<Instance>::copy_bytes(instance, data + done, data, smaller(done, bytes - done));
      }
      return;
    }
  }
  Backend<Instance>::fill_bytes(instance, data, 0, bytes);
}

/// Value-initializes the elements. Blocks, unless `instance` is a space that can reach them.
template <class T, class Device, Initialize How, class Instance>
void construct_elements(const Instance& instance, const NewAllocation& made) {
  using Memory = typename Device::memory_space;
  if constexpr (How == Initialize::on_host_in_order) {
    static_assert(host_can_access<Memory>,
                  "SequentialHostInit needs memory that the host can reach, such as SharedSpace.");
    construct_on_host<T>(made);
  } else if constexpr (!AnyExecutionSpace<Instance> || !can_access<Instance, Memory>()) {
    using Own = typename Device::execution_space;
    using Space =
        std::conditional_t<can_access<Own, Memory>(), Own, typename Memory::execution_space>;
    const ViewInitialization initialization(runs_on_gpu<Space>);
    const auto* const recorded = static_cast<const Space*>(initialization.recorded_gpu_space());
    const Space space = recorded != nullptr ? *recorded : instance_near<Space>(made.data);
    construct_elements<T, Device, How>(space, made);
    // Elements that own things cannot be reset as bytes.
    const std::size_t bytes = std::is_trivially_destructible_v<T> ? made.span * sizeof(T) : 0;
    if (!initialization.finish_in_recording(made.data, bytes)) {
      space.fence("Kokkos::View::initialization");
    }
  } else if constexpr (std::is_trivially_default_constructible_v<T>) {
    const InitializationEvent event(made.data, /*by_memset=*/true, Instance::name(),
                                    instance.impl_instance_id());
    zero_initialize<T>(instance, static_cast<char*>(made.data), made.span * sizeof(T));
  } else if constexpr (!runs_on_gpu<Instance> && !std::is_trivially_destructible_v<T>) {
    // Such elements own things, and may not be safe to make or free on several threads.
    construct_on_host<T>(made);
  } else {
    const InitializationEvent event(made.data, /*by_memset=*/false, Instance::name(),
                                    instance.impl_instance_id());
    for_each_index("cohort::View::initialize", instance, made.span,
                   ElementLifetime<T>{static_cast<T*>(made.data), true});
    if constexpr (!std::is_trivially_destructible_v<T>) {
      destroy_on_release(made.record, destroy_in_parallel<T, Instance>, made.span);
    }
  }
}

}  // namespace cohort::detail
