// Turns a typed kernel into a LaunchRequest for the compiled library.
#pragma once

#include <cohort/backends/gpu/kernels/loop_kernel.hpp>
#include <cohort/core/launch/functor_copy.hpp>
#include <cohort/core/launch/launch.hpp>

namespace cohort::detail {

/// Launches the one __global__ function that calls `Kernel::run` on a Body's functor.
template <class Policy, class Kernel, class Body>
struct KernelLauncher {
  GpuInstance* instance;

  const KernelFacts& facts() const { return handle().facts(instance); }

  KernelFacts facts_with(const Body& body) const {
    KernelFacts all = facts();
    all.launch_bound = Bounds::maxTperB;
    describe_values(body, all);
    return all;
  }

  /// `request` holds the block's shape and memory.
  void launch(LaunchRequest request, const Body& body, Kernel& kernel) const {
    if (kernel.results.blocks == 0) return;
    const std::conditional_t<has_own_copy, FunctorCopy<Functor>, const Functor&> copy(body.functor);
    if constexpr (!has_own_copy) keep_views_of(body.functor);
    const vendor::Dim3 block = request.call.block;
    const unsigned threads = block.x * block.y * block.z;
    request.call.kernel = handle().address();
    request.facts = &facts();
    request.call.starts_early = request.facts->starts_early;
    request.call.grid.x = kernel.results.blocks;
    request.partial_bytes = kernel.partial_bytes(threads);
    if (Body::reduces) request.counter_bytes = Kernel::counter_bytes();
    if constexpr (has_own_copy) {
      request.functor = __builtin_addressof(copy.get());
    } else {
      request.functor = __builtin_addressof(copy);
    }
    request.functor_bytes = sizeof(Functor);
    request.functor_bytes_to_copy = by_value ? 0 : sizeof(Functor);
    request.kernel_object = &kernel;
    request.memory = &kernel.results.memory;
    request.targets = kernel.results.targets.each;
    request.target_count = target_count<Body>;
    if constexpr (requires { requires Kernel::can_be_skipped; }) {
      request.first_argument_bytes = by_value ? sizeof(Functor) : sizeof(FunctorInMemory);
      request.kernel_bytes = sizeof(Kernel);
    }
    if constexpr (Kernel::host_can_join) {
      const auto join = [&] {
        kernel.join_on_host(body, smaller(threads, gpu_limits(instance).warp_size));
      };
      request.join_on_host = join;
      request.host_join_words = kernel.host_join_words();
      run_launch(instance, request);
    } else {
      run_launch(instance, request);
    }
  }

 private:
  using Bounds = typename Policy::launch_bounds;
  using Functor = typename Body::functor_type;
  /// As under Kokkos, a kernel sees what a program's copy constructor makes. A lambda's members
  /// are copies already.
  static constexpr bool has_own_copy =
      !COHORT_IS_WRAPPED_LAMBDA(Functor) && !std::is_trivially_copy_constructible_v<Functor>;
  static constexpr bool by_value =
      sizeof(Functor) + sizeof(Kernel) + alignof(Kernel) <= vendor::most_argument_bytes;

  /// Each source file may have its own copy of the kernel. All must launch the one that was asked
  /// about, since only that may have all the shared memory.
  static const KernelHandle& handle() {
    using Argument = std::conditional_t<by_value, Functor, FunctorInMemory>;
    static const KernelHandle kernel(vendor::kernel_address<Bounds, Kernel, Argument>());
    return kernel;
  }
};

inline LaunchRequest flat_request(std::string_view label, const GridPlan& grid) {
  LaunchRequest request;
  request.call.label = label;
  request.call.block.y = static_cast<unsigned>(grid.threads);
  request.call.shared_bytes = grid.workspace_bytes + grid.array_bytes;
  return request;
}

}  // namespace cohort::detail
