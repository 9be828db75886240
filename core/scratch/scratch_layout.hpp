// Typed scratch: each buffer is declared once on the host, and becomes a View in the kernel.
#pragma once

#include <cohort/core/plan/team_planner.hpp>
#include <cohort/core/scratch/buffer_list.hpp>
#include <cohort/core/view/view.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

namespace cohort {

/// Marks a ScratchBuffer that is known to be at level 0, which a GPU then addresses directly.
struct AtLevel0 {};

/// Marks a per-thread ScratchBuffer in which neighbouring threads have neighbouring elements.
struct Interleaved {};

/// Marks a ScratchBuffer that has `Elements` unused ones after each run of its contiguous
/// dimension, so that threads that read across those runs hit different banks.
template <int Elements>
struct ScratchPadding {};

class ScratchLayout;

namespace detail {

template <class Property>
inline constexpr int padding_of = 0;
template <int Elements>
inline constexpr int padding_of<ScratchPadding<Elements>> = Elements;

/// Marks a ScratchBuffer that starts on a multiple of `widest_access`.
using AlignedMark = MemoryTraits<Aligned>;

/// A mark that only tells the compiler more, so that a handle can do without it.
template <class Property>
concept OptionalMark = OneOf<Property, AtLevel0, AlignedMark>;

/// Whether the type alone shows that a buffer is whole 16-byte words, which cost nothing to align.
template <class DataType>
constexpr bool fills_whole_words() {
  if constexpr (ViewTraits<DataType, HostSpace>::rank_dynamic == 0) {
    return sizeof(DataType) % widest_access == 0;
  } else {
    return false;
  }
}

/// The View type of a buffer. `Properties` may hold a layout and the marks above.
template <class DataType, class Memory, class... Properties>
using BufferView =
    View<DataType,
         std::conditional_t<
             OneOf<Interleaved, Properties...>, LayoutStride,
             std::conditional_t<OneOf<LayoutLeft, Properties...>, LayoutLeft,
                                std::conditional_t<OneOf<LayoutRight, Properties...>, LayoutRight,
                                                   typename Memory::array_layout>>>,
         Memory, MemoryTraits<Unmanaged>>;

/// A level known only at run time. A literal 0 prefers the std::nullptr_t overloads to this.
struct AnyLevel {
  AnyLevel(int level) : value(level) {}
  int value;
};

template <class Self, class... Marks>
class BufferMaker;

}  // namespace detail

/// Stands for one buffer of a ScratchLayout. Kernels capture it by value.
template <class DataType, class... Properties>
class ScratchBuffer {
  using Traits = ViewTraits<DataType, HostSpace>;
  using Element = typename Traits::value_type;
  static constexpr std::size_t rank = Traits::rank;
  static constexpr bool at_level0 = detail::OneOf<AtLevel0, Properties...>;
  static constexpr bool interleaved = detail::OneOf<Interleaved, Properties...>;
  static constexpr int padding = (0 + ... + detail::padding_of<Properties>);
  static constexpr bool aligned =
      !interleaved &&
      (detail::OneOf<detail::AlignedMark, Properties...> || detail::fills_whole_words<DataType>());

 public:
  ScratchBuffer() = default;

  /// Forgets that the buffer is at level 0, or that it is aligned.
  template <class... Others>
    requires((... && detail::OneOf<Properties, Others...>) &&
             (... && (detail::OptionalMark<Others> || detail::OneOf<Others, Properties...>)))
  COHORT_FUNCTION ScratchBuffer(const ScratchBuffer<DataType, Others...>& other)
      : key_(other.key_), thread_bytes_(other.thread_bytes_) {
    for (std::size_t r = 0; r != rank; ++r) extents_[r] = other.extents_[r];
  }

  /// The team's buffer, or the calling thread's. Every call gives the same memory.
  template <class Team>
  COHORT_FORCEINLINE auto operator()(const Team& team) const {
    const detail::TeamMemory& memory = memory_of(team);
    const detail::BufferTable::Entry entry = memory.table->entries[key_.slot];
    if (entry.stamp != key_.stamp || key_.stamp == 0) [[unlikely]] {
      COHORT_STOP_KERNEL(
          "cohort: a kernel uses a scratch buffer that its launch does not have. Pass the buffer's "
          "layout to set_scratch, after adding the buffer.\n");
    }
    char* const pool =
        at_level0 || entry.level == 0 ? memory.pools[0].start : memory.pools[1].start;
    const auto skipped = (0U - static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(pool))) &
                         ((1U << entry.alignment_log) - 1);
    using Offset = std::conditional_t<at_level0, unsigned, std::size_t>;
    Offset offset = skipped + static_cast<Offset>(entry.offset) +
                    static_cast<Offset>(thread_bytes_) * static_cast<unsigned>(team.team_rank());
    if constexpr (at_level0 && aligned) COHORT_DEVICE_KEEP(offset);
    using Result = detail::BufferView<DataType, typename Team::scratch_memory_space, Properties...>;
    // The mask changes nothing, but nvcc keeps what it shows where it would lose the assumption.
    auto* start = reinterpret_cast<Element*>(
        pool + (aligned ? offset & ~static_cast<Offset>(detail::widest_access - 1) : offset));
    if constexpr (aligned) start = detail::assume_widest_alignment(start);
    constexpr std::make_index_sequence<rank> dimensions;
    COHORT_IF_EMULATED(
        (const std::size_t span = view_at<Result>(start, team.team_size(), dimensions).span();
         detail::emulated::note_buffer(key_.stamp, start, span * sizeof(Element));))
    return view_at<Result>(start, team.team_size(), dimensions);
  }

 private:
  template <class, class...>
  friend class ScratchBuffer;
  template <class, class...>
  friend class detail::BufferMaker;

  template <class Result, std::size_t... R>
  COHORT_FORCEINLINE Result view_at(Element* start, [[maybe_unused]] int team_size,
                                    std::index_sequence<R...> /*dimensions*/) const {
    if constexpr (interleaved) {
      LayoutStride layout;
      [[maybe_unused]] auto stride = static_cast<std::size_t>(team_size);
      ((layout.dimension[R] = extents_[R], layout.stride[R] = stride, stride *= extents_[R]), ...);
      return Result(start, layout);
    } else if constexpr (padding != 0) {
      auto layout = Result(start, extents_[R]...).layout();
      layout.stride += padding;
      return Result(start, layout);
    } else {
      return Result(start, extents_[R]...);
    }
  }

  detail::BufferKey key_;
  /// From one thread's elements to the next's; 0 for a team's buffer.
  std::size_t thread_bytes_ = 0;
  std::size_t extents_[rank > 0 ? rank : 1] = {};
};

/// Buffers of different phases share bytes.
class ScratchPhase {
 public:
  ScratchPhase() = default;

  /// Waits until the whole team is done with the phase before. Every thread must call it.
  template <class Team>
  COHORT_FORCEINLINE void enter(const Team& team) const {
    team.team_barrier();
  }

 private:
  friend ScratchLayout;
  template <class, class...>
  friend class detail::BufferMaker;
  std::uint32_t number_ = 0;
};

namespace detail {

template <class... Marks>
class BufferBuilder;

/// The calls that declare a buffer. `Self` has `list()` and `options()`. The handles get `Marks`.
template <class Self, class... Marks>
class BufferMaker {
 public:
  /// The level is 0, 1 or prefer_level0. `Layout` may be LayoutLeft or LayoutRight, and may be
  /// followed by a ScratchPadding.
  template <class DataType, class... Layout, Extent... Extents>
  ScratchBuffer<DataType, Layout..., Marks...> per_team(AnyLevel level, Extents... extents) {
    return add<DataType, Layout..., Marks...>(false, level.value, extents...);
  }
  template <class DataType, class... Layout, Extent... Extents>
  ScratchBuffer<DataType, Layout..., AtLevel0, Marks...> per_team(std::nullptr_t /*level 0*/,
                                                                  Extents... extents) {
    return add<DataType, Layout..., AtLevel0, Marks...>(false, 0, extents...);
  }

  /// `Layout` may also be Interleaved.
  template <class DataType, class... Layout, Extent... Extents>
  ScratchBuffer<DataType, Layout..., Marks...> per_thread(AnyLevel level, Extents... extents) {
    return add<DataType, Layout..., Marks...>(true, level.value, extents...);
  }
  template <class DataType, class... Layout, Extent... Extents>
  ScratchBuffer<DataType, Layout..., AtLevel0, Marks...> per_thread(std::nullptr_t /*level 0*/,
                                                                    Extents... extents) {
    return add<DataType, Layout..., AtLevel0, Marks...>(true, 0, extents...);
  }

  // Options for the one buffer that follows: layout.named("tile").aligned(128).per_team<...>(...).

  auto named(std::string_view name) {
    return with<Marks...>([&](BufferOptions& options) { options.name = name; });
  }
  /// The buffer gets at least 16, and its handle's type tells the compiler so.
  auto aligned(std::size_t bytes) {
    return with<AlignedMark>([&](BufferOptions& options) { options.alignment = bytes; });
  }
  auto in(const ScratchPhase& phase) {
    return with<Marks...>([&](BufferOptions& options) { options.phase = phase.number_; });
  }

 private:
  Self& self() { return static_cast<Self&>(*this); }

  template <class... NewMarks, class Change>
  auto with(const Change& change) {
    BufferOptions options = self().options();
    change(options);
    return BufferBuilder<NewMarks...>(self().list(), options);
  }

  template <class DataType, class... Properties, class... Extents>
  ScratchBuffer<DataType, Properties...> add(bool per_thread, int level, Extents... extents) {
    using Plain = View<DataType, LayoutRight, HostSpace, MemoryTraits<Unmanaged>>;
    using Element = typename Plain::value_type;
    static_assert(
        sizeof...(Extents) == Plain::rank_dynamic,
        "cohort: give a scratch buffer its level, and then one extent for each * of its type");
    static_assert((... && (OneOf<Properties, LayoutLeft, LayoutRight, Interleaved> ||
                           OptionalMark<Properties> ||
                           std::is_same_v<Properties, ScratchPadding<padding_of<Properties>>>)),
                  "cohort: a scratch buffer's layout is LayoutLeft, LayoutRight or Interleaved");
    constexpr bool interleaved = OneOf<Interleaved, Properties...>;
    if (interleaved && !per_thread) fail("cohort: only a per_thread buffer can be Interleaved.");

    using Buffer = ScratchBuffer<DataType, Properties...>;
    static_assert(Buffer::padding == 0 || (Buffer::padding > 0 && Plain::rank > 1 && !interleaved &&
                                           (... || OneOf<Properties, LayoutLeft, LayoutRight>)),
                  "cohort: ScratchPadding needs a positive count, two or more dimensions, and "
                  "LayoutLeft or LayoutRight");

    const Plain shape(static_cast<Element*>(nullptr), extents...);
    constexpr std::size_t contiguous = OneOf<LayoutLeft, Properties...> ? 0 : Plain::rank - 1;
    BufferRequest request{self().options(), level, sizeof(Element), per_thread};
    for (std::size_t r = 0; r != Plain::rank; ++r) {
      request.bytes = multiply_sizes(
          request.bytes, add_sizes(shape.extent(r), r == contiguous ? Buffer::padding : 0));
    }
    if (((to_size(extents) > PTRDIFF_MAX) || ...)) request.bytes = too_large;
    std::size_t& alignment = request.options.alignment;
    constexpr std::size_t least = larger(alignof(Element), Buffer::aligned ? widest_access : 1);
    if (alignment != 0 && least % alignment == 0) alignment = least;
    if (per_thread && !interleaved) request.bytes = round_up(request.bytes, alignment);

    Buffer buffer;
    buffer.key_ = self().list().add(request);
    buffer.thread_bytes_ = interleaved ? sizeof(Element) : per_thread ? request.bytes : 0;
    for (std::size_t r = 0; r != Plain::rank; ++r) buffer.extents_[r] = shape.extent(r);
    return buffer;
  }
};

template <class... Marks>
class [[nodiscard]] BufferBuilder : public BufferMaker<BufferBuilder<Marks...>, Marks...> {
 public:
  BufferBuilder(BufferList& list, const BufferOptions& options) : list_(list), options_(options) {}

 private:
  friend BufferMaker<BufferBuilder, Marks...>;
  BufferList& list() { return list_; }
  BufferOptions options() const { return options_; }

  BufferList& list_;
  BufferOptions options_;
};

}  // namespace detail

/// Up to 32 buffers. A policy takes a copy, so add them all before set_scratch.
class ScratchLayout : public detail::BufferMaker<ScratchLayout> {
 public:
  /// The same name gives the same phase.
  ScratchPhase phase(std::string_view name = {}) {
    ScratchPhase result;
    result.number_ = list_.add_phase(name);
    return result;
  }

  /// One team's total at a level, counting buffers that prefer level 0 there.
  std::size_t bytes(int level, int team_size = 1) const {
    return list_.arrange(team_size, 0, detail::too_large).bytes[detail::checked_level(level)];
  }

  friend const detail::BufferList& buffers_of(const ScratchLayout& layout) { return layout.list_; }

 private:
  friend BufferMaker;
  detail::BufferList& list() { return list_; }
  static detail::BufferOptions options() { return {}; }

  detail::BufferList list_;
};

}  // namespace cohort
