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

class ScratchLayout;

namespace detail {

/// The View type of a buffer. `Properties` may hold a layout and the two marks above.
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

template <class Self>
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

 public:
  ScratchBuffer() = default;

  /// Forgets that the buffer is at level 0.
  template <class... Others>
    requires(!at_level0 && std::is_same_v<ScratchBuffer<DataType, Others...>,
                                          ScratchBuffer<DataType, Properties..., AtLevel0>>)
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
    char* const pool = at_level0 || entry.level == 0 ? memory.pools[0].next : memory.pools[1].next;
    const auto padding = (0U - static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(pool))) &
                         ((1U << entry.alignment_log) - 1);
    using Offset = std::conditional_t<at_level0, unsigned, std::size_t>;
    const Offset offset =
        padding + static_cast<Offset>(entry.offset) +
        static_cast<Offset>(thread_bytes_) * static_cast<unsigned>(team.team_rank());
    using Result = detail::BufferView<DataType, typename Team::scratch_memory_space, Properties...>;
    return view_at<Result>(reinterpret_cast<Element*>(pool + offset), team.team_size(),
                           std::make_index_sequence<rank>{});
  }

 private:
  template <class, class...>
  friend class ScratchBuffer;
  template <class>
  friend class detail::BufferMaker;

  template <class Result, std::size_t... R>
  COHORT_FORCEINLINE Result view_at(Element* start, [[maybe_unused]] int team_size,
                                    std::index_sequence<R...> /*dimensions*/) const {
    if constexpr (interleaved) {
      LayoutStride layout;
      [[maybe_unused]] auto stride = static_cast<std::size_t>(team_size);
      ((layout.dimension[R] = extents_[R], layout.stride[R] = stride, stride *= extents_[R]), ...);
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
  template <class>
  friend class detail::BufferMaker;
  std::uint32_t number_ = 0;
};

namespace detail {

class BufferBuilder;

/// The calls that declare a buffer. `Self` has `list()` and `options()`.
template <class Self>
class BufferMaker {
 public:
  /// The level is 0, 1 or prefer_level0. `Layout` may be LayoutLeft or LayoutRight.
  template <class DataType, class... Layout, Extent... Extents>
  ScratchBuffer<DataType, Layout...> per_team(AnyLevel level, Extents... extents) {
    return add<DataType, Layout...>(false, level.value, extents...);
  }
  template <class DataType, class... Layout, Extent... Extents>
  ScratchBuffer<DataType, Layout..., AtLevel0> per_team(std::nullptr_t /*level 0*/,
                                                        Extents... extents) {
    return add<DataType, Layout..., AtLevel0>(false, 0, extents...);
  }

  /// `Layout` may also be Interleaved.
  template <class DataType, class... Layout, Extent... Extents>
  ScratchBuffer<DataType, Layout...> per_thread(AnyLevel level, Extents... extents) {
    return add<DataType, Layout...>(true, level.value, extents...);
  }
  template <class DataType, class... Layout, Extent... Extents>
  ScratchBuffer<DataType, Layout..., AtLevel0> per_thread(std::nullptr_t /*level 0*/,
                                                          Extents... extents) {
    return add<DataType, Layout..., AtLevel0>(true, 0, extents...);
  }

  // Options for the one buffer that follows: layout.named("tile").aligned(128).per_team<...>(...).

  auto named(std::string_view name) {
    return with([&](BufferOptions& options) { options.name = name; });
  }
  auto aligned(std::size_t bytes) {
    return with([&](BufferOptions& options) { options.alignment = bytes; });
  }
  auto in(const ScratchPhase& phase) {
    return with([&](BufferOptions& options) { options.phase = phase.number_; });
  }

 private:
  Self& self() { return static_cast<Self&>(*this); }

  template <class Change, class Builder = BufferBuilder>
  Builder with(const Change& change) {
    BufferOptions options = self().options();
    change(options);
    return Builder(self().list(), options);
  }

  template <class DataType, class... Properties, class... Extents>
  ScratchBuffer<DataType, Properties...> add(bool per_thread, int level, Extents... extents) {
    using Plain = View<DataType, LayoutRight, HostSpace, MemoryTraits<Unmanaged>>;
    using Element = typename Plain::value_type;
    static_assert(
        sizeof...(Extents) == Plain::rank_dynamic,
        "cohort: give a scratch buffer its level, and then one extent for each * of its type");
    static_assert((OneOf<Properties, LayoutLeft, LayoutRight, Interleaved, AtLevel0> && ...),
                  "cohort: a scratch buffer's layout is LayoutLeft, LayoutRight or Interleaved");
    constexpr bool interleaved = OneOf<Interleaved, Properties...>;
    if (interleaved && !per_thread) fail("cohort: only a per_thread buffer can be Interleaved.");

    BufferRequest request{self().options(), level, Plain::required_allocation_size(extents...),
                          per_thread};
    if (((to_size(extents) > PTRDIFF_MAX) || ...)) request.bytes = too_large;
    std::size_t& alignment = request.options.alignment;
    if (alignment != 0 && alignof(Element) % alignment == 0) alignment = alignof(Element);
    if (per_thread && !interleaved) request.bytes = round_up(request.bytes, alignment);

    ScratchBuffer<DataType, Properties...> buffer;
    buffer.key_ = self().list().add(request);
    buffer.thread_bytes_ = interleaved ? sizeof(Element) : per_thread ? request.bytes : 0;
    const Plain shape(static_cast<Element*>(nullptr), extents...);
    for (std::size_t r = 0; r != Plain::rank; ++r) buffer.extents_[r] = shape.extent(r);
    return buffer;
  }
};

class [[nodiscard]] BufferBuilder : public BufferMaker<BufferBuilder> {
 public:
  BufferBuilder(BufferList& list, const BufferOptions& options) : list_(list), options_(options) {}

 private:
  friend BufferMaker;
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
