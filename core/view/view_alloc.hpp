// The options of an allocation: label, spaces, and how the elements are initialized.
#pragma once

#include <cohort/core/base/spaces.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace cohort {
namespace detail {

struct WithoutInitializingTag {};
struct SequentialHostInitTag {};
struct IgnoredOption {};
struct AllowPaddingTag : IgnoredOption {};

/// Stands where a call was given no execution space instance, and so has to block.
struct NoInstance {};

enum class Initialize : std::uint8_t { in_parallel, on_host_in_order, never };

template <class T>
concept Label = std::is_convertible_v<const T&, std::string_view> && !std::is_null_pointer_v<T>;

/// `Memory` is void where no memory space was named.
template <class Instance = NoInstance, class Memory = void,
          Initialize How = Initialize::in_parallel>
struct AllocOptions {
  std::string label;
  Instance instance;
  /// The GPU that its memory space named.
  int device = Placement::default_device;

  AllocOptions() = default;
  explicit AllocOptions(std::string_view text, const Instance& space = {},
                        int its_device = Placement::default_device)
      : label(text), instance(space), device(its_device) {}
};

template <class Instance, class Memory, Initialize How>
auto add_options(const AllocOptions<Instance, Memory, How>& options) {
  return options;
}

template <class Instance, class Memory, Initialize How, class Next, class... Rest>
auto add_options(const AllocOptions<Instance, Memory, How>& options,
                 [[maybe_unused]] const Next& next, const Rest&... rest) {
  if constexpr (Label<Next>) {
    return add_options(AllocOptions<Instance, Memory, How>(next, options.instance, options.device),
                       rest...);
  } else if constexpr (AnyExecutionSpace<Next>) {
    return add_options(AllocOptions<Next, Memory, How>(options.label, next, options.device),
                       rest...);
  } else {
    constexpr Initialize how = std::is_same_v<Next, WithoutInitializingTag> ? Initialize::never
                               : std::is_same_v<Next, SequentialHostInitTag>
                                   ? Initialize::on_host_in_order
                                   : How;
    static_assert(how != How || AnyMemorySpace<Next> || std::is_base_of_v<IgnoredOption, Next>,
                  "view_alloc takes a label, an execution space, a memory space, AllowPadding, and "
                  "WithoutInitializing or SequentialHostInit.");
    using Options =
        AllocOptions<Instance, std::conditional_t<AnyMemorySpace<Next>, Next, Memory>, how>;
    Options added(options.label, options.instance, options.device);
    if constexpr (requires { next.impl_device(); }) added.device = next.impl_device();
    return add_options(added, rest...);
  }
}

/// For the calls that take either one option or the result of view_alloc.
template <class Option>
auto as_options(const Option& option) {
  return add_options(AllocOptions<>(), option);
}
template <class Instance, class Memory, Initialize How>
auto as_options(const AllocOptions<Instance, Memory, How>& options) {
  return options;
}

}  // namespace detail

/// Neither constructors nor destructors run on the elements.
inline constexpr detail::WithoutInitializingTag WithoutInitializing{};
/// The calling thread constructs and destroys the elements, also in memory shared with a GPU.
inline constexpr detail::SequentialHostInitTag SequentialHostInit{};
/// Accepted; Cohort adds no padding.
inline constexpr detail::AllowPaddingTag AllowPadding{};

using ViewAllocateWithoutInitializing =
    detail::AllocOptions<detail::NoInstance, void, detail::Initialize::never>;

/// Gathers options, in any order, for a View's constructor, a mirror, resize or realloc.
template <class... Options>
auto view_alloc(const Options&... options) {
  return detail::add_options(detail::AllocOptions<>(), options...);
}

/// For a View of memory that the caller owns.
template <class T, AnyMemorySpace... Memory>
COHORT_FORCEINLINE T* view_wrap(T* pointer, const Memory&... /*space*/) {
  return pointer;
}

}  // namespace cohort
