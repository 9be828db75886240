// Launches of the user's own __global__ functions, and their queries.
#pragma once

#include <cohort/core/plan/native_planner.hpp>
#include <cohort/core/runtime/profiling.hpp>
#include <cohort/core/scratch/scratch_layout.hpp>
#include <cohort/core/team/team_policy.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace cohort {

/// True for Cuda and HIP.
template <class Space>
concept HasNativeKernels = requires { typename detail::Backend<Space>::Native; };

/// The bytes of a block's `extern __shared__` array.
struct SharedMemBytes {
  std::size_t value = 0;
};

/// A kernel's first parameter, if it uses a ScratchLayout. The launch supplies it.
class NativeBlock;

namespace detail {

/// One to three extents, or a dim3.
struct NativeExtents {
  template <std::integral X, std::integral Y = int, std::integral Z = int>
  NativeExtents(X x, Y y = 1, Z z = 1)
      : each{static_cast<std::int64_t>(x), static_cast<std::int64_t>(y),
             static_cast<std::int64_t>(z)} {}

  template <class Triple>
    requires requires(const Triple& triple) { triple.x + triple.y + triple.z; }
  NativeExtents(const Triple& triple) : NativeExtents(triple.x, triple.y, triple.z) {}

  std::int64_t each[3];
};

struct NativeExtentsOrAuto : NativeExtents {
  using NativeExtents::NativeExtents;
  NativeExtentsOrAuto(AUTO_t /*tag*/) : NativeExtents(1), is_auto(true) {}
  bool is_auto = false;
};

template <class T>
concept NativeScratch = OneOf<T, SharedMemBytes, ScratchLayout>;

}  // namespace detail

/// The instance, grid, block and shared memory of a native kernel. A grid or block is one to three
/// extents or a dim3, and the block may be AUTO. The launch checks the sizes, not the constructor.
template <AnyExecutionSpace Space = DefaultExecutionSpace>
class NativePolicy {
  static_assert(HasNativeKernels<Space>,
                "cohort: this execution space has no native kernels. They need Cuda or HIP "
                "(-DCOHORT_BACKEND=cuda or hip); a TeamPolicy with scratch runs everywhere");

 public:
  using execution_space = Space;

  /// `scratch` is SharedMemBytes, a ScratchLayout, or both: the layout then lies after the bytes.
  template <detail::NativeScratch... Scratch>
  NativePolicy(const Space& space, detail::NativeExtents grid, detail::NativeExtentsOrAuto block,
               const Scratch&... scratch)
      : space_(space) {
    for (int axis = 0; axis < 3; ++axis) {
      request_.shape.grid[axis] = grid.each[axis];
      request_.shape.block[axis] = block.each[axis];
    }
    request_.auto_block = block.is_auto;
    (set_scratch(scratch), ...);
  }

  template <detail::NativeScratch... Scratch>
  NativePolicy(detail::NativeExtents grid, detail::NativeExtentsOrAuto block,
               const Scratch&... scratch)
      : NativePolicy(Space(), grid, block, scratch...) {}

  const Space& space() const { return space_; }

  /// In place of any earlier bytes, and of those that a RuntimeKernel has as a property.
  NativePolicy& set_scratch(SharedMemBytes bytes) {
    request_.shared_bytes = bytes.value;
    has_bytes_ = true;
    return *this;
  }

  /// Takes a copy, in place of any earlier layout.
  NativePolicy& set_scratch(const ScratchLayout& layout) {
    request_.buffers = buffers_of(layout);
    return *this;
  }

  /// The most SharedMemBytes that launch with this block and layout, or 0.
  template <class Kernel>
  std::size_t shared_mem_max(Kernel kernel, ResidentTeams resident = {}) const {
    return ask<std::size_t>(kernel, detail::most_shared, resident.count);
  }

  /// The most threads that a block can have with this scratch, or 0.
  template <class Kernel>
  int block_size_max(Kernel kernel) const {
    return ask<int>(kernel, detail::most_block_size);
  }

  /// How the kernel would run; if it cannot, the plan says why. Launches nothing.
  template <class S, class Kernel>
  friend LaunchPlan plan(const NativePolicy<S>& policy, Kernel kernel);

 private:
  template <class Answer, class Kernel, class Question, class... More>
  Answer ask(const Kernel& kernel, Question question, More... more) const {
    if constexpr (HasNativeKernels<Space>) {
      const auto& found = detail::Backend<Space>::Native::find(instance_of(space_), kernel);
      detail::NativeRequest request = request_;
      if (!has_bytes_) request.shared_bytes = found.shared_bytes;
      return question(request, found.facts, detail::Backend<Space>::limits(space_), more...);
    } else {
      return {};
    }
  }

  Space space_;
  detail::NativeRequest request_;
  bool has_bytes_ = false;
};

template <class Space, class Kernel>
LaunchPlan plan(const NativePolicy<Space>& policy, Kernel kernel) {
  return policy.template ask<LaunchPlan>(kernel, detail::plan_native);
}

namespace detail {

/// `arguments` points to each argument, after a first entry that is left for a NativeBlock.
template <class Space, class Kernel>
void launch_native(std::string_view label, const NativePolicy<Space>& policy, const Kernel& kernel,
                   bool takes_block, void** arguments) {
  if constexpr (HasNativeKernels<Space>) {
    using Native = typename Backend<Space>::Native;
    require_initialized("the kernel", label);
    KernelEvent event;
    event.begin<Kernel>(KernelKind::parallel_for, label, policy.space());
    if constexpr (std::is_class_v<Kernel>) {
      if (is_recording()) keep_in_recording(Owned(new Kernel(kernel)));  // It owns its code.
    }
    Native::run(instance_of(policy.space()), label, cohort::plan(policy, kernel),
                Native::find(instance_of(policy.space()), kernel), takes_block, arguments);
  }
}

/// False for a View that kernels of `Space` cannot read.
template <class Space, class T>
constexpr bool reaches_kernel() {
  if constexpr (is_view_v<T>) {
    return SpaceAccessibility<Space, typename T::memory_space>::accessible;
  } else {
    return true;
  }
}

template <class Space, class... Arguments>
constexpr void require_reachable_views() {
  static_assert((reaches_kernel<Space, Arguments>() && ...),
                "cohort: a native kernel cannot read a View in host memory. Pass "
                "create_mirror_view_and_copy(DefaultExecutionSpace(), view)");
}

/// The parameters that the caller supplies.
template <class... Parameters>
struct GivenParameters {
  static constexpr bool takes_block = false;

  /// Calls `use` with the addresses of the converted arguments.
  template <class Use>
  static void convert(const Use& use, Parameters... converted) {
    void* addresses[] = {nullptr, static_cast<void*>(__builtin_addressof(converted))...};
    use(addresses);
  }

  template <class... Arguments>
  static constexpr bool accepts() {
    if constexpr (sizeof...(Arguments) == sizeof...(Parameters)) {
      return (std::is_convertible_v<const Arguments&, Parameters> && ...);
    } else {
      return false;
    }
  }
};

template <class... Parameters>
struct GivenParameters<NativeBlock, Parameters...> : GivenParameters<Parameters...> {
  static constexpr bool takes_block = true;
};

}  // namespace detail

/// Enqueues the __global__ function `kernel` on the policy's instance, and does not wait for it.
/// Arguments convert to its parameters as in a call; a leading NativeBlock is supplied. Throws
/// Error, before anything runs, if the grid, block or memory is over a limit.
template <class Space, class... Parameters, class... Arguments>
void launch(std::string_view label, const NativePolicy<Space>& policy,
            void (*kernel)(Parameters...), const Arguments&... arguments) {
  using Given = detail::GivenParameters<Parameters...>;
  constexpr bool accepted = Given::template accepts<Arguments...>();
  static_assert(accepted,
                "cohort: the arguments do not match the native kernel's parameters. Give one that "
                "converts to each, in order, leaving out a leading NativeBlock; for a pointer "
                "parameter, pass view.data()");
  if constexpr (accepted) {
    detail::require_reachable_views<Space, Arguments...>();
    (detail::keep_views_of(arguments), ...);
    Given::convert(
        [&](void** addresses) {
          detail::launch_native(label, policy, kernel, Given::takes_block, addresses);
        },
        arguments...);
  }
}

}  // namespace cohort
