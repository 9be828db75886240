// DynamicView: an array of rank 1 that grows by whole chunks, so that no element ever moves.
#pragma once

#include <cohort/backends/api.hpp>
#include <cohort/containers/arrays/chunk_list.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace cohort {

/// `DataType` is `T*`, and `Properties` are a View's. Copies share the elements and the size. As in
/// Kokkos, elements are neither constructed nor destroyed.
template <class DataType, class... Properties>
class DynamicView : public ViewTraits<DataType, Properties...> {
 public:
  using traits = ViewTraits<DataType, Properties...>;
  using typename traits::device_type;
  using typename traits::memory_space;
  using typename traits::value_type;

  static_assert(traits::rank == 1 && traits::rank_dynamic == 1, "Write DynamicView<T*>.");
  static_assert(alignof(value_type) <= detail::memory_alignment,
                "A DynamicView's elements are aligned to at most 256 bytes.");

  using reference_type = value_type&;
  using pointer_type = value_type*;
  using device_space = memory_space;
  using host_space = typename traits::host_mirror_space::memory_space;

  using uniform_type = DynamicView<DataType, device_type>;
  using array_type = uniform_type;
  using const_type = DynamicView<typename traits::const_data_type, device_type>;
  using non_const_type = DynamicView<typename traits::non_const_data_type, device_type>;
  using host_mirror_type = std::conditional_t<
      detail::host_can_access<memory_space> && !std::is_const_v<value_type>, DynamicView,
      DynamicView<typename traits::non_const_data_type, typename traits::array_layout, host_space>>;
  using HostMirror = host_mirror_type;

  using uniform_device = Device<typename traits::execution_space, AnonymousSpace>;
  using uniform_const_type = const_type;
  using uniform_runtime_type = uniform_type;
  using uniform_runtime_const_type = const_type;
  using uniform_nomemspace_type = DynamicView<DataType, uniform_device>;
  using uniform_const_nomemspace_type =
      DynamicView<typename traits::const_data_type, uniform_device>;
  using uniform_runtime_nomemspace_type = uniform_nomemspace_type;
  using uniform_runtime_const_nomemspace_type = uniform_const_nomemspace_type;

  static constexpr int Rank = 1;
  static constexpr bool reference_type_is_lvalue_reference = true;

  DynamicView() = default;

  /// Starts empty. The chunk size is rounded up to a power of two, and `max_extent` to whole
  /// chunks.
  template <detail::Label Text>
  DynamicView(const Text& label, std::size_t min_chunk_size, std::size_t max_extent)
      : DynamicView(view_alloc(label), min_chunk_size, max_extent) {}

  template <class Instance, class Memory, detail::Initialize How>
  DynamicView(const detail::AllocOptions<Instance, Memory, How>& options,
              std::size_t min_chunk_size, std::size_t max_extent) {
    list_ = &List::make(owner_, options.label, memory_space::kind, min_chunk_size, max_extent,
                        sizeof(value_type));
    table_ = list_->table();
    most_chunks_ = list_->most_chunks;
    shift_ = list_->shift;
    if constexpr (memory_space::kind != detail::MemoryKind::host) {
      const View<std::uintptr_t*, memory_space> copy(view_alloc(WithoutInitializing, options.label),
                                                     List::first_chunk + most_chunks_);
      list_->copy = detail::ViewAccess::state(copy).owner;
      table_ = copy.data();
      send_table();
    }
  }

  template <class D, class... P>
    requires detail::Assignable<traits, ViewTraits<D, P...>>
  COHORT_FUNCTION DynamicView(const DynamicView<D, P...>& other)
      : owner_(other.owner_),
        list_(other.list_),
        table_(other.table_),
        most_chunks_(other.most_chunks_),
        shift_(other.shift_) {}

  /// Further indices must be 0.
  template <class Index, class... Zeros>
  COHORT_FORCEINLINE reference_type operator()(Index index, Zeros... /*zeros*/) const {
    static_assert(!detail::is_floating<Index>, "Index a DynamicView with an integer.");
    const auto i = static_cast<std::size_t>(index);
#if COHORT_CHECKS
    detail::check_index(detail::ShortLabel(), 0, i, allocation_extent());
#endif
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const auto chunk = reinterpret_cast<pointer_type>(table_[List::first_chunk + (i >> shift_)]);
    return chunk[i & (chunk_size() - 1)];
  }

  /// On the host, while no kernel uses the array. Keeps the elements that both sizes have. Throws,
  /// changing nothing, above the constructor's limit or when memory runs out.
  void resize_serial(std::size_t size) const {
    if (list_ == nullptr && size == 0) return;
    if (list_ == nullptr) {
      detail::fail("cohort: this DynamicView cannot grow. Construct it with a label and a limit.");
    }
    list_->resize(size);
    if (table_ != list_->table()) send_table();
  }

  COHORT_FORCEINLINE std::size_t size() const noexcept { return word(List::size_word); }
  COHORT_FORCEINLINE std::size_t extent(std::size_t r) const { return r == 0 ? size() : 1; }
  COHORT_FORCEINLINE int extent_int(std::size_t r) const { return static_cast<int>(extent(r)); }
  /// The elements that its chunks have room for.
  COHORT_FORCEINLINE std::size_t allocation_extent() const noexcept {
    return word(List::count_word) << shift_;
  }
  COHORT_FORCEINLINE std::size_t chunk_size() const noexcept { return std::size_t{1} << shift_; }
  /// The most chunks that it can have.
  COHORT_FORCEINLINE std::size_t chunk_max() const noexcept { return most_chunks_; }
  /// False while it is empty.
  COHORT_FORCEINLINE bool is_allocated() const { return size() != 0; }

  std::string label() const { return detail::label_of(owner_.record()); }
  COHORT_FUNCTION int use_count() const {
    COHORT_IF_ON_HOST((return detail::count_of(owner_.record());))
    COHORT_IF_ON_DEVICE((return 0;))
  }

  // The chunks are no one block of memory.
  COHORT_FUNCTION constexpr pointer_type data() const { return nullptr; }
  COHORT_FUNCTION constexpr std::size_t span() const { return 0; }
  COHORT_FUNCTION constexpr bool span_is_contiguous() const { return false; }
  template <class Integer>
  COHORT_FUNCTION void stride(Integer* strides) const {
    strides[0] = 0;
  }

 private:
  template <class, class...>
  friend class DynamicView;

  using List = detail::ChunkList;
  /// A GPU's copies reach all of its kinds of memory.
  using SpaceOfCopy = DefaultExecutionSpace::memory_space;

  void send_table() const {
    const std::size_t words = List::first_chunk + list_->table()[List::count_word];
    const DefaultExecutionSpace space;
    cohort::deep_copy(space, View<std::uintptr_t*, SpaceOfCopy>(table_, words),
                      View<std::uintptr_t*, HostSpace>(list_->table(), words));
    space.fence();
  }

  COHORT_FORCEINLINE std::size_t word(std::size_t at) const {
    if (list_ == nullptr) return 0;
    COHORT_IF_ON_HOST((return list_->table()[at];))
    COHORT_IF_ON_DEVICE((return table_[at];))
  }

  detail::Owner owner_;
  List* list_ = nullptr;
  /// Where the chunks are.
  std::uintptr_t* table_ = nullptr;
  std::size_t most_chunks_ = 0;
  unsigned shift_ = 0;
};

template <class T>
inline constexpr bool is_dynamic_view_v = false;
template <class D, class... P>
inline constexpr bool is_dynamic_view_v<DynamicView<D, P...>> = true;
template <class D, class... P>
inline constexpr bool is_dynamic_view_v<const DynamicView<D, P...>> = true;
template <class T>
struct is_dynamic_view : std::bool_constant<is_dynamic_view_v<T>> {};

namespace detail {

template <class To, class From>
concept DynamicViewCopy = (is_dynamic_view_v<To> && (is_dynamic_view_v<From> || AnyView<From>)) ||
                          (AnyView<To> && is_dynamic_view_v<From>);

template <class To, class From>
struct AssignByIndex {
  To to;
  From from;

  COHORT_ANY_CALLEE
  COHORT_FUNCTION void operator()(std::int64_t i) const { to(i) = from(i); }
};

template <class Instance, class To, class From>
void copy_leading(const Instance& instance, const To& to, const From& from) {
  using ToMemory = typename To::memory_space;
  using FromMemory = typename From::memory_space;
  using Space = CopySpaceOf<To, From>;
  const std::size_t count = smaller<std::size_t>(to.extent(0), from.extent(0));
  if constexpr (AnyExecutionSpace<Instance> && can_access<Instance, ToMemory>() &&
                can_access<Instance, FromMemory>()) {
    for_each_index("cohort::deep_copy", instance, count, AssignByIndex<To, From>{to, from});
  } else if constexpr (can_access<Space, ToMemory>() && can_access<Space, FromMemory>()) {
    wait_for(instance);
    detail::copy_leading(Space(), to, from);
    Space().fence();
  } else {
    // No space reaches both, so the elements travel between two buffers without gaps.
    using Data = typename From::non_const_value_type*;
    const View<Data, FromMemory> outgoing(ViewAllocateWithoutInitializing(staging_label), count);
    const View<Data, ToMemory> incoming(ViewAllocateWithoutInitializing(staging_label), count);
    detail::copy_leading(NoInstance{}, outgoing, from);
    cohort::deep_copy(incoming, outgoing);
    detail::copy_leading(NoInstance{}, to, incoming);
  }
}

template <class D, class... P>
struct MirrorMaker<DynamicView<D, P...>> : std::true_type {
  template <class Result, bool Copies, class Options>
  static Result make(Options options, const DynamicView<D, P...>& array) {
    if (options.label.empty()) options.label = array.label() + (Copies ? "" : "_mirror");
    const Result mirror(options, array.chunk_size(), array.chunk_max() * array.chunk_size());
    mirror.resize_serial(array.size());
    if constexpr (Copies) detail::copy_leading(options.instance, mirror, array);
    return mirror;
  }
};

}  // namespace detail

/// Copies the elements that both ends have, between any spaces. One end may be a View of rank 1.
template <class To, class From>
  requires detail::DynamicViewCopy<To, From>
void deep_copy(const To& to, const From& from) {
  detail::copy_leading(detail::NoInstance{}, detail::base_of(to), detail::base_of(from));
}

/// Blocks unless `instance` reaches both ends.
template <AnyExecutionSpace Execution, class To, class From>
  requires detail::DynamicViewCopy<To, From>
void deep_copy(const Execution& instance, const To& to, const From& from) {
  detail::copy_leading(instance, detail::base_of(to), detail::base_of(from));
}

}  // namespace cohort
