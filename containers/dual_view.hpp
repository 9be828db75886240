// DualView: a View and its host mirror, with a record of which holds the newer values.
#pragma once

#include <cohort/backends/api.hpp>
#include <cohort/containers/errors.hpp>
#include <cohort/containers/resize.hpp>
#include <cohort/core/tools/events.hpp>

#include <cstdint>
#include <type_traits>

namespace cohort {
namespace detail {

enum class Side : std::uint8_t { neither, host, device };

template <class Options>
inline constexpr bool in_host_order = false;
template <class Instance, class Memory>
inline constexpr bool
    in_host_order<const AllocOptions<Instance, Memory, Initialize::on_host_in_order>> = true;

}  // namespace detail

/// Takes a View's template arguments. Call `modify` for the side that you write, and `sync` for the
/// side that you will read: it copies only if the other is newer. Copies share arrays and state.
template <class DataType, class... Properties>
class DualView : public ViewTraits<DataType, Properties...> {
  template <class Data, class V, unsigned Flags>
  using Like = View<Data, typename V::array_layout, typename V::device_type, MemoryTraits<Flags>>;

 public:
  using traits = ViewTraits<DataType, Properties...>;
  using t_dev = View<DataType, Properties...>;
  using t_host = Like<typename traits::non_const_data_type, typename t_dev::host_mirror_type, 0>;
  using t_dev_const = View<typename traits::const_data_type, Properties...>;
  using t_host_const = typename t_host::const_type;
  using t_dev_um = Like<DataType, t_dev, Unmanaged>;
  using t_host_um = Like<typename traits::non_const_data_type, t_host, Unmanaged>;
  using t_dev_const_um = typename t_dev_um::const_type;
  using t_host_const_um = typename t_host_um::const_type;
  using t_dev_const_randomread = Like<typename traits::const_data_type, t_dev, RandomAccess>;
  using t_host_const_randomread = t_host_const;
  using t_dev_const_randomread_um =
      Like<typename traits::const_data_type, t_dev, Unmanaged | RandomAccess>;
  using t_host_const_randomread_um = t_host_const_um;

  /// Both sides are one View for one execution space, so marks and syncs do nothing.
  static constexpr bool impl_dualview_is_single_device =
      std::is_same_v<typename t_dev::device_type, typename t_host::device_type>;

  t_dev d_view;
  t_host h_view;

  DualView() = default;

  template <detail::Label Text, class... Sizes>
  DualView(const Text& label, Sizes... sizes) : DualView(view_alloc(label), sizes...) {}

  template <class Instance, class Memory, detail::Initialize How, class... Sizes>
  DualView(const detail::AllocOptions<Instance, Memory, How>& options, Sizes... sizes) {
    if constexpr (How == detail::Initialize::on_host_in_order) {
      h_view = t_host(options, sizes...);
      d_view = cohort::create_mirror_view_and_copy(typename traits::memory_space(), h_view);
    } else {
      // The host's side is never const, and may be this same memory.
      const typename t_dev::non_const_type allocated(options, sizes...);
      d_view = allocated;
      h_view = other_side_of<t_host>(options, allocated);
    }
    make_state();
  }

  /// Where the host can reach the device's memory, both must be the same View. Throws if they are
  /// not, or if the extents differ.
  DualView(const t_dev& on_device, const t_host& on_host) : d_view(on_device), h_view(on_host) {
    detail::require_same_extents("a DualView cannot pair", d_view.label(), detail::shape_of(d_view),
                                 detail::shape_of(h_view));
    if (one_memory && d_view.data() != h_view.data()) {
      detail::fail(
          "cohort: the DualView %s has one memory for both sides, but was given two Views. Make "
          "the second with create_mirror_view.",
          detail::in_quotes(d_view.label()).c_str());
    }
    make_state();
  }

  template <class D, class... P>
  COHORT_FUNCTION DualView(const DualView<D, P...>& other)
      : d_view(other.d_view), h_view(other.h_view), newer_(other.newer_) {}

  /// A part, which shares the modified state of the whole.
  template <class D, class... P, class Slice, class... Slices>
  DualView(const DualView<D, P...>& whole, Slice slice, Slices... slices)
      : d_view(whole.d_view, slice, slices...),
        h_view(whole.h_view, slice, slices...),
        newer_(whole.newer_) {}

  COHORT_FORCEINLINE const t_dev& view_device() const { return d_view; }
  COHORT_FORCEINLINE const t_host& view_host() const { return h_view; }

  // `Space` is an execution space, a memory space or a Device.

  template <class Space>
  COHORT_FORCEINLINE auto view() const {
    if constexpr (side_of<Space> == detail::Side::device) {
      return d_view;
    } else {
      return h_view;
    }
  }

  /// 1 for the device's side and 0 for the host's, or -1 if there is only one.
  template <class Space>
  static constexpr int get_device_side() {
    return !two_sides ? -1 : side_of<Space> == detail::Side::device ? 1 : 0;
  }

  /// Throws, and changes nothing, if the other side has changes too.
  template <class Space>
  void modify() {
    mark(side_of<Space>);
  }
  void modify_host() { mark(detail::Side::host); }
  void modify_device() { mark(detail::Side::device); }
  void clear_sync_state() { set_newer(detail::Side::neither); }

  template <class Space>
  bool need_sync() const {
    return is_stale(side_of<Space>);
  }
  bool need_sync_host() const { return is_stale(detail::Side::host); }
  bool need_sync_device() const { return is_stale(detail::Side::device); }

  /// Blocks, unless it is given an execution space instance.
  template <class Space, class... Instance>
  void sync(const Instance&... instance) {
    sync_side<side_of<Space>>(instance...);
  }
  template <class... Instance>
  void sync_host(const Instance&... instance) {
    sync_side<detail::Side::host>(instance...);
  }
  template <class... Instance>
  void sync_device(const Instance&... instance) {
    sync_side<detail::Side::device>(instance...);
  }

  /// Keeps the values of the modified side, or else the device's, and marks that side modified.
  /// Given an execution space instance, it syncs and keeps that instance's side.
  template <class How, class... Sizes>
    requires(!detail::Extent<How>)
  void resize(const How& how, Sizes... sizes) {
    const auto options = detail::options_for(how, d_view);
    const detail::Shape wanted = detail::checked_shape<t_dev>(options.label, sizes...);
    using Instance = std::remove_const_t<decltype(options.instance)>;
    bool keeps_host = need_sync_device();
    if constexpr (AnyExecutionSpace<Instance> && !one_memory) {
      sync<Instance>(options.instance);
      keeps_host = side_of<Instance> == detail::Side::host;
    }
    if (detail::has_shape(d_view, wanted)) return;
    DualView resized = *this;
    resized.unshare_state();
    if constexpr (detail::in_host_order<decltype(options)>) {
      resized.sync_host();
      cohort::resize(options, resized.h_view, sizes...);
      resized.d_view =
          cohort::create_mirror_view_and_copy(typename traits::memory_space(), resized.h_view);
    } else if (keeps_host) {
      cohort::resize(options, resized.h_view, sizes...);
      resized.d_view = other_side_of<t_dev>(options, resized.h_view);
      resized.modify_host();
    } else {
      cohort::resize(options, resized.d_view, sizes...);
      resized.h_view = other_side_of<t_host>(options, resized.d_view);
      resized.modify_device();
    }
    *this = resized;
  }
  template <detail::Extent... Sizes>
  void resize(Sizes... sizes) {
    resize(view_alloc(), sizes...);
  }

  /// Discards the values of both sides.
  template <class How, class... Sizes>
    requires(!detail::Extent<How>)
  void realloc(const How& how, Sizes... sizes) {
    const auto options = detail::options_for(how, d_view);
    if constexpr (detail::in_host_order<decltype(options)>) {
      *this = DualView(options, sizes...);
    } else {
      // With the same shape the arrays stay, and so does the state that other copies share.
      if (!detail::has_shape(d_view, detail::checked_shape<t_dev>(options.label, sizes...)))
        unshare_state();
      cohort::realloc(options, d_view, sizes...);
      if constexpr (one_memory) {
        h_view = d_view;
      } else if constexpr (AnyExecutionSpace<std::remove_const_t<decltype(options.instance)>>) {
        cohort::realloc(other_side_options(options, typename t_host::execution_space()), h_view,
                        sizes...);
      } else {
        cohort::realloc(other_side_options(options), h_view, sizes...);
      }
      make_state();
      clear_sync_state();
    }
  }
  template <detail::Extent... Sizes>
  void realloc(Sizes... sizes) {
    realloc(view_alloc(), sizes...);
  }

  COHORT_FORCEINLINE std::size_t extent(std::size_t r) const { return d_view.extent(r); }
  COHORT_FORCEINLINE int extent_int(std::size_t r) const { return d_view.extent_int(r); }
  COHORT_FORCEINLINE std::size_t span() const { return d_view.span(); }
  COHORT_FORCEINLINE bool span_is_contiguous() const { return d_view.span_is_contiguous(); }
  COHORT_FORCEINLINE bool is_allocated() const {
    return d_view.is_allocated() && h_view.is_allocated();
  }
  template <class Integer>
  void stride(Integer* strides) const {
    d_view.stride(strides);
  }

 private:
  template <class, class...>
  friend class DualView;

  static constexpr bool one_memory = detail::host_can_access<typename traits::memory_space>;
  static constexpr bool two_sides =
      !one_memory || detail::runs_on_gpu<typename traits::execution_space>;

  template <class Space>
  static constexpr detail::Side side_of =
      detail::runs_on_gpu<typename Space::execution_space> == two_sides ? detail::Side::device
                                                                        : detail::Side::host;

  /// The spaces in `options` are for one side alone.
  template <class Instance, class Memory, detail::Initialize How, class Other = detail::NoInstance>
  static auto other_side_options(const detail::AllocOptions<Instance, Memory, How>& options,
                                 const Other& instance = {}) {
    return detail::AllocOptions<Other, void, How>(options.label, instance);
  }

  template <class Other, class Options, class V>
  static Other other_side_of([[maybe_unused]] const Options& options, const V& view) {
    if constexpr (one_memory) {
      return view;
    } else {
      return Other(other_side_options(options), view.layout());
    }
  }

  void make_state() {
    if (!two_sides || newer_.data() != nullptr) return;
    newer_ = View<detail::Side, HostSpace>(view_alloc(WithoutInitializing, "cohort::DualView"));
    newer_() = detail::Side::neither;
  }
  /// For new arrays, whose state must not reach the copies that keep the old ones.
  void unshare_state() {
    const detail::Side state = newer_.data() != nullptr ? newer_() : detail::Side::neither;
    newer_ = {};
    make_state();
    set_newer(state);
  }
  void set_newer(detail::Side newer) {
    if (newer_.data() != nullptr) newer_() = newer;
  }
  bool is_stale(detail::Side side) const {
    return two_sides && newer_.data() != nullptr && newer_() != detail::Side::neither &&
           newer_() != side;
  }
  void mark(detail::Side side) {
    if (d_view.is_allocated()) make_state();  // A program may have assigned the Views itself.
    if (!one_memory && is_stale(side)) {
      detail::refuse_second_side(d_view.label(), side == detail::Side::device);
    }
    set_newer(side);
    report(kokkos_tools::modifyDualView, side);
  }

  void report(decltype(kokkos_tools::syncDualView)& event, detail::Side side) const {
    if (!two_sides || !detail::is_profiling()) return;
    if (side == detail::Side::device) return event(d_view.label(), d_view.data(), true);
    event(h_view.label(), h_view.data(), false);
  }

  template <detail::Side To, class... Instance>
  void sync_side([[maybe_unused]] const Instance&... instance) {
    // Nothing to copy, but the host must not meet a running kernel in the shared memory.
    if constexpr (two_sides && one_memory) cohort::fence();
    if (!is_stale(To)) return;
    report(kokkos_tools::syncDualView, To);
    if constexpr (!one_memory && std::is_const_v<typename traits::value_type>) {
      detail::fail("cohort: the DualView %s is of const, and cannot sync. Sync a non-const one.",
                   detail::in_quotes(d_view.label()).c_str());
    } else {
      if constexpr (!one_memory && To == detail::Side::host)
        cohort::deep_copy(instance..., h_view, d_view);
      if constexpr (!one_memory && To != detail::Side::host)
        cohort::deep_copy(instance..., d_view, h_view);
      clear_sync_state();
    }
  }

  /// Shared by all copies. Absent where there is only one side.
  View<detail::Side, HostSpace> newer_;
};

template <class T>
inline constexpr bool is_dual_view_v = false;
template <class D, class... P>
inline constexpr bool is_dual_view_v<DualView<D, P...>> = true;
template <class D, class... P>
inline constexpr bool is_dual_view_v<const DualView<D, P...>> = true;
template <class T>
struct is_dual_view : std::bool_constant<is_dual_view_v<T>> {};

namespace detail {

/// A class, since nvcc 12.0 garbles these names where `Part` is a decltype.
template <class Part>
struct DualViewOf {
  using type = DualView<typename Part::data_type, typename Part::array_layout,
                        typename Part::device_type, typename Part::memory_traits>;
};

}  // namespace detail

template <class D, class... P, class... Slices>
auto subview(const DualView<D, P...>& whole, Slices... slices) {
  using Part = decltype(cohort::subview(whole.d_view, slices...));
  return typename detail::DualViewOf<Part>::type(whole, slices...);
}

namespace detail {

template <class To, class From, class... Instance>
void copy_dual_view(To& to, const From& from, const Instance&... instance) {
  // Marking first refuses a conflict before anything is written: `to` may be part of a larger one.
  if (from.need_sync_device()) {
    to.modify_host();
    cohort::deep_copy(instance..., to.h_view, from.h_view);
  } else {
    to.modify_device();
    cohort::deep_copy(instance..., to.d_view, from.d_view);
  }
}

}  // namespace detail

/// Copies the newer side of `from`, and marks that side of `to` modified.
template <class D, class... P, class E, class... Others>
void deep_copy(DualView<D, P...> to, const DualView<E, Others...>& from) {
  detail::copy_dual_view(to, from);
}

template <AnyExecutionSpace Execution, class D, class... P, class E, class... Others>
void deep_copy(const Execution& instance, DualView<D, P...> to,
               const DualView<E, Others...>& from) {
  detail::copy_dual_view(to, from, instance);
}

}  // namespace cohort
