// ScatterView: an array that many threads update at once, with atomics or in copies of their own.
#pragma once

#include <cohort/backends/services/services.hpp>
#include <cohort/containers/errors.hpp>
#include <cohort/containers/resize.hpp>
#include <cohort/containers/scatter/scatter_ops.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace cohort {
namespace detail {

template <class Execution>
inline constexpr bool has_host_threads =
    !runs_on_gpu<Execution> && !std::is_same_v<Execution, Serial>;

template <class Execution>
using DefaultDuplication =
    std::conditional_t<has_host_threads<Execution>, ScatterDuplicated, ScatterNonDuplicated>;

template <class Execution, class Duplication>
using DefaultContribution =
    std::conditional_t<!runs_on_gpu<Execution> && (!has_host_threads<Execution> ||
                                                   std::is_same_v<Duplication, ScatterDuplicated>),
                       ScatterNonAtomic, ScatterAtomic>;

/// Joins copies into a target, in their order. Each call takes a run of elements.
template <AtomicOp Op, class T>
struct JoinCopies {
  using is_cohort_kernel = void;
  T* to;
  const T* from;
  std::size_t copies, copy_stride, size, run;
  /// Both ends have the same order and no gaps, so the shapes are not needed.
  bool flat;
  Shape to_shape, from_shape;

  COHORT_FUNCTION void operator()(std::int64_t index) const {
    const std::size_t begin = static_cast<std::size_t>(index) * run;
    const std::size_t end = smaller(begin + run, size);
    for (std::size_t copy = 0; copy < copies; ++copy) {
      const T* const source = from + copy * copy_stride;
      if (flat) {
        for (std::size_t i = begin; i < end; ++i) join(to[i], source[i]);
      } else {
        for (std::size_t i = begin; i < end; ++i)
          join(to[offset(to_shape, i)], source[offset(from_shape, i)]);
      }
    }
  }

  COHORT_FORCEINLINE static void join(T& target, const T& value) {
    ScatterValue<Op, T>(target, false).update(value);
  }

  COHORT_FUNCTION static std::size_t offset(const Shape& shape, std::size_t i) {
    std::size_t sum = 0;
    for (std::size_t r = shape.rank; r-- > 0; i /= shape.extent[r]) {
      sum += i % shape.extent[r] * shape.stride[r];
    }
    return sum;
  }
};

}  // namespace detail

/// In a kernel, `access()(i...) += x` updates an element. `contribute` then joins the updates into
/// a View. By default, each thread of a host pool updates a copy, and a GPU uses atomics.
template <class DataType, class Layout = DefaultExecutionSpace::array_layout,
          class Space = DefaultExecutionSpace, class Op = ScatterSum,
          class Duplication = detail::DefaultDuplication<typename Space::execution_space>,
          class Contribution =
              detail::DefaultContribution<typename Space::execution_space, Duplication>>
class ScatterView {
 public:
  using execution_space = typename Space::execution_space;
  using memory_space = typename Space::memory_space;
  using device_type = Device<execution_space, memory_space>;
  using original_view_type = View<DataType, Layout, device_type>;
  using original_value_type = typename original_view_type::value_type;
  using original_reference_type = original_value_type&;

  ScatterView() = default;

  /// Without duplication, updates go straight into `original`.
  template <class D, class... P>
  ScatterView(const execution_space& space, const View<D, P...>& original) {
    if constexpr (duplicated) {
      Layout layout = original_view_type(original).layout();
      if constexpr (Layout::is_extent_constructible) layout.stride = detail::unspecified;
      allocate(view_alloc(space, original.label() + "_scatter"), layout);
    } else {
      first_ = original;
      make_claim();
    }
  }
  template <class D, class... P>
  ScatterView(const View<D, P...>& original) : ScatterView(execution_space(), original) {}

  template <detail::Label Text, class... Sizes>
  ScatterView(const Text& label, Sizes... sizes) : ScatterView(view_alloc(label), sizes...) {}

  template <class Instance, class Memory, detail::Initialize How, class... Sizes>
  ScatterView(const detail::AllocOptions<Instance, Memory, How>& options, Sizes... sizes) {
    allocate(options, sizes...);
  }

  template <class OtherData, class OtherSpace>
  COHORT_FUNCTION ScatterView(
      const ScatterView<OtherData, Layout, OtherSpace, Op, Duplication, Contribution>& other)
      : first_(other.first_),
        copies_(other.copies_),
        stride_(other.stride_),
        claim_owner_(other.claim_owner_),
        claim_(other.claim_) {}

  /// An accessor for the calling thread alone, until its kernel ends. On a host it waits while a
  /// kernel of another instance uses the copies.
  template <class Override = Contribution>
  COHORT_FORCEINLINE auto access() const {
    using Copy = View<DataType, Layout, device_type, MemoryUnmanaged>;
    Copy copy = first_;
    bool contended = std::is_same_v<Override, ScatterAtomic> || (asks_copies && !duplicated);
#if !COHORT_DEVICE_PASS
    if constexpr (indexed_by_rank) {
      const int rank = detail::exclusive_thread_rank(claim_, copies_, detail::IfClaimed::wait);
      // Threads that cannot all have a copy share the first.
      if (rank < 0) {
        contended = true;
      } else {
        copy.assign_data(first_.data() + static_cast<std::size_t>(rank) * stride_);
      }
    }
#endif
    return detail::ScatterAccess<op, Copy>(copy, contended);
  }

  /// The first copy, which can be the target of `contribute`.
  original_view_type subview() const { return first_; }
  COHORT_FUNCTION bool is_allocated() const { return first_.is_allocated(); }

  /// Joins the updates into what `array` holds, and keeps them. Throws if the extents differ.
  template <AnyStridedView V>
  void contribute_into(const execution_space& space, const V& array) const {
    const auto& target = detail::base_of(array);
    static_assert(std::is_same_v<typename detail::ViewBase<V>::value_type, T> &&
                      detail::can_access<execution_space, typename V::memory_space>(),
                  "cohort: contribute into a View of the ScatterView's value type and space.");
    const detail::Shape to = detail::shape_of(target);
    const detail::Shape from = detail::shape_of(first_);
    detail::require_same_extents("contribute cannot join the ScatterView", first_.label(), from,
                                 to);
    const std::size_t skipped = target.data() == first_.data() ? 1 : 0;
    const std::size_t copies = copies_ - skipped;
    if (copies == 0 || target.size() == 0) return;
    detail::keep_views_of(target);
    detail::keep_views_of(first_);
    bool flat = first_.span_is_contiguous();
    for (std::size_t r = 0; r < to.rank; ++r) flat = flat && to.stride[r] == from.stride[r];
    // A run stays in the cache through all copies, and a small array starts no threads.
    const std::size_t run =
        detail::runs_on_gpu<execution_space> ? 1 : detail::larger(4096 / copies, 64);
    detail::for_each_index(
        "cohort::ScatterView::contribute", space, detail::divide_up(target.size(), run),
        detail::JoinCopies<op, T>{target.data(), first_.data() + skipped * stride_, copies, stride_,
                                  target.size(), run, flat, to, from});
  }
  template <AnyStridedView V>
  void contribute_into(const V& target) const {
    contribute_into(own_instance(), target);
  }

  /// Forgets the updates. Without duplication that is the whole of the original View.
  void reset(const execution_space& space) { reset_from(space, 0); }
  void reset() { reset(own_instance()); }

  /// The same, but leaves `kept` as it is.
  template <AnyStridedView V>
  void reset_except(const execution_space& space, const V& kept) {
    reset_from(space, detail::base_of(kept).data() == first_.data() ? 1 : 0);
  }
  template <AnyStridedView V>
  void reset_except(const V& kept) {
    reset_except(own_instance(), kept);
  }

  /// Keeps the updates at the indices that both shapes have.
  template <class How, detail::Extent... Sizes>
    requires(!detail::Extent<How>)
  void resize(const How& how, Sizes... sizes) {
    const auto options = detail::options_for(how, first_);
    const auto wanted = detail::checked_shape<original_view_type>(options.label, sizes...);
    if (detail::has_shape(first_, wanted)) return;
    const ScatterView resized(options, sizes...);
    auto to = detail::elements_of<T>(resized.first_);
    auto from = detail::elements_of<const T>(first_);
    std::size_t size = 1;
    for (std::size_t r = 0; r < wanted.rank; ++r) {
      size *= to.shape.extent[r] = from.shape.extent[r] =
          detail::smaller(wanted.extent[r], first_.extent(r));
    }
    const execution_space space = resized.own_instance();
    detail::require_on_gpu_of(space, first_.data(), "a ScatterView's resize");
    cohort::fence();
    detail::for_each_index("cohort::ScatterView::resize", space, is_allocated() ? size : 0,
                           detail::JoinCopies<op, T>{resized.first_.data(), first_.data(),
                                                     static_cast<std::size_t>(copies_), stride_,
                                                     size, 1, false, to.shape, from.shape});
    cohort::fence();
    *this = resized;
  }
  template <detail::Extent... Sizes>
  void resize(Sizes... sizes) {
    resize(view_alloc(), sizes...);
  }

  /// Forgets the updates. With the same shape it keeps the memory, which WithoutInitializing then
  /// leaves as it is.
  template <class How, detail::Extent... Sizes>
    requires(!detail::Extent<How>)
  void realloc(const How& how, Sizes... sizes) {
    const auto options = detail::options_for(how, first_);
    const auto wanted = detail::checked_shape<original_view_type>(options.label, sizes...);
    if (!is_allocated() || !detail::has_shape(first_, wanted)) {
      *this = ScatterView(options, sizes...);
    } else if constexpr (detail::initializes<std::remove_const_t<decltype(options)>>) {
      reset_from(options.instance, 0);
    }
  }
  template <detail::Extent... Sizes>
  void realloc(Sizes... sizes) {
    realloc(view_alloc(), sizes...);
  }

 private:
  template <class, class, class, class, class, class>
  friend class ScatterView;

  using T = original_value_type;
  static constexpr detail::AtomicOp op = detail::scatter_op<Op>;
  static_assert(
      op != detail::AtomicOp::exchange,
      "cohort: a ScatterView's operation is ScatterSum, ScatterProd, ScatterMin or ScatterMax.");
  static constexpr bool asks_copies = std::is_same_v<Duplication, ScatterDuplicated>;
  /// A GPU has too many threads for a copy each.
  static constexpr bool duplicated = asks_copies && !detail::runs_on_gpu<execution_space>;

  static constexpr bool indexed_by_rank = duplicated || std::is_same_v<execution_space, Serial>;

  void make_claim() {
    if constexpr (indexed_by_rank) {
      const detail::NewAllocation word = detail::allocate_words("cohort::ScatterView", 1);
      claim_owner_ = detail::Owner(word.record);
      claim_ = static_cast<std::uint64_t*>(word.data);
    }
  }

  /// On the GPU that holds the updates.
  execution_space own_instance() const {
    return detail::instance_near<execution_space>(first_.data());
  }

  template <class Instance, class Memory, detail::Initialize How, class... Sizes>
  void allocate(const detail::AllocOptions<Instance, Memory, How>& options, const Sizes&... sizes) {
    const std::string& label = options.label;
    make_claim();
    const auto map = detail::make_mapping<original_view_type>(sizes...);
    stride_ = detail::checked_span(
        label, detail::checked_shape<original_view_type>(label, sizes...), sizeof(T));
    if constexpr (duplicated) {
      copies_ = execution_space().concurrency();
      // The gap keeps neighbours out of each other's cache lines.
      if (copies_ > 1) stride_ = detail::round_up(stride_ + 128 / sizeof(T) + 1, 16);
    }
    using Uninitialized = detail::AllocOptions<Instance, void, detail::Initialize::never>;
    const View<T**, LayoutRight, device_type> all(
        Uninitialized(label, options.instance, options.device), copies_, stride_);
    first_ = detail::ViewAccess::part_of<original_view_type>(all, 0, map);
    reset_from(options.instance, 0);
  }

  template <class Instance>
  void reset_from(const Instance& instance, std::size_t first) const {
    const T identity = detail::scatter_identity<op, T>();
    if constexpr (duplicated) {
      detail::keep_views_of(first_);
      const View<T*, device_type> rest(first_.data() + first * stride_,
                                       (copies_ - first) * stride_);
      detail::fill_view(instance, rest, identity);
    } else {
      if (first == 0) detail::fill_view(instance, first_, identity);
    }
  }

  original_view_type first_;
  int copies_ = 1;
  /// Elements from the start of one copy to the next.
  std::size_t stride_ = 0;
  detail::Owner claim_owner_;
  /// Says which host launch is using the copies.
  std::uint64_t* claim_ = nullptr;
};

template <class T>
inline constexpr bool is_scatter_view_v = false;
template <class... Arguments>
inline constexpr bool is_scatter_view_v<ScatterView<Arguments...>> = true;
template <class... Arguments>
inline constexpr bool is_scatter_view_v<const ScatterView<Arguments...>> = true;
template <class T>
struct is_scatter_view : std::bool_constant<is_scatter_view_v<T>> {};

/// A ScatterView with the shape and the space of `original`. `void` chooses that space's default.
template <class Op = ScatterSum, class Duplication = void, class Contribution = void, class D,
          class... P>
auto create_scatter_view(const View<D, P...>& original) {
  using Traits = ViewTraits<D, P...>;
  using Execution = typename Traits::execution_space;
  using Copies = std::conditional_t<std::is_void_v<Duplication>,
                                    detail::DefaultDuplication<Execution>, Duplication>;
  using Updates = std::conditional_t<std::is_void_v<Contribution>,
                                     detail::DefaultContribution<Execution, Copies>, Contribution>;
  return ScatterView<D, typename Traits::array_layout, typename Traits::device_type, Op, Copies,
                     Updates>(original);
}

template <class Op, class D, class... P>
auto create_scatter_view(Op /*op*/, const View<D, P...>& original) {
  return create_scatter_view<Op>(original);
}

template <class Op, class Duplication, class Contribution, class D, class... P>
auto create_scatter_view(Op /*op*/, Duplication /*copies*/, Contribution /*updates*/,
                         const View<D, P...>& original) {
  return create_scatter_view<Op, Duplication, Contribution>(original);
}

template <AnyStridedView V, class... S>
void contribute(const typename ScatterView<S...>::execution_space& space, const V& target,
                const ScatterView<S...>& updates) {
  updates.contribute_into(space, target);
}

template <AnyStridedView V, class... S>
void contribute(const V& target, const ScatterView<S...>& updates) {
  updates.contribute_into(target);
}

}  // namespace cohort
