// Sorts inside a kernel, by a team or by one thread's lanes. They need no memory of their own.
#pragma once

#include <cohort/backends/api.hpp>
#include <cohort/core/sort/items.hpp>

namespace cohort {
namespace detail {

/// Keeps the indices of the bitonic network within 32 bits.
inline constexpr unsigned most_team_sort_items = 1U << 30;

/// Two stages of a bitonic network on four items, held in registers. That halves the barriers and
/// the memory traffic of one stage at a time. The items past `count` are thought of as largest.
template <class Items, class Less>
struct BitonicQuads {
  const Items& items;
  const Less& less;
  unsigned count;
  /// The second stage compares items this far apart, a power of two.
  unsigned gap;
  /// Whether this pass starts the merge of two sorted runs, by comparing their opposite ends.
  bool mirrors;

  COHORT_ANY_CALLEE
  COHORT_FORCEINLINE void operator()(unsigned quad) const {
    const unsigned offset = quad & (gap - 1);
    const unsigned first = (quad - offset) * 4 + offset;
    const unsigned second = first + gap;
    if (second >= count) return;
    const unsigned third = mirrors ? first + 3 * gap - 1 - 2 * offset : second + gap;
    const unsigned fourth = third + gap;
    const bool has_third = third < count;
    const bool has_fourth = fourth < count;

    auto a = items.load(first);
    auto b = items.load(second);
    auto c = has_third ? items.load(third) : b;
    auto d = has_fourth ? items.load(fourth) : b;
    if (mirrors) {
      if (gap == 1) {  // The very first pass makes the runs of two that it merges.
        order(true, a, b);
        order(has_fourth, c, d);
      }
      order(has_fourth, a, d);
      order(has_third, b, c);
    } else {
      order(has_third, a, c);
      order(has_fourth, b, d);
    }
    order(true, a, b);
    order(has_fourth, c, d);
    items.store(first, a);
    items.store(second, b);
    if (has_third) items.store(third, c);
    if (has_fourth) items.store(fourth, d);
  }

  COHORT_ANY_CALLEE
  template <class Item>
  COHORT_FORCEINLINE void order(bool both_exist, Item& low, Item& high) const {
    const bool swaps = both_exist && less(high.key, low.key);
    const Item old_low = low;
    low = swaps ? high : low;
    high = swaps ? old_low : high;
  }
};

/// Each step down a heap waits for a load, so on a CPU Shell's sort is quicker for short rows.
template <class Items, class Less>
COHORT_FUNCTION void sort_on_one_core(const Items& items, std::size_t count, const Less& less) {
  constexpr std::size_t longest_short_row = 2048;
  if (count > longest_short_row) return sort_serially(items, count, less);
  constexpr std::size_t gaps[] = {109, 19, 5, 1};
  for (const std::size_t gap : gaps) {
    if (gap == 1 || count > 8 * gap) sort_by_insertion(items, count, less, gap);
  }
}

COHORT_ANY_CALLEE
template <Level Which, class Member, class Items, class Less>
COHORT_FORCEINLINE void sort_in_group(const Member& team, const Items& items, std::size_t count,
                                      const Less& less) {
  const auto members = group<Which>(team);
  members.sync();  // The items may just have been written by other members.
  if constexpr (!runs_on_gpu<typename Member::execution_space>) {
    if (Which == Level::lanes || team.team_size() == 1) return sort_on_one_core(items, count, less);
  }
  // Indices of 32 bits save a GPU registers, and no team would get through more items.
  if (count > most_team_sort_items) {
    COHORT_STOP_KERNEL("cohort: a team cannot sort %llu keys: the limit is %u. Use cohort::sort.\n",
                       static_cast<unsigned long long>(count), most_team_sort_items);
  }
  const auto length = static_cast<unsigned>(count);
  // A short sort is all in the team's first warp, so the others wait only at its end.
  auto busy = members;
  bool takes_part = true;
  bool narrowed = false;
  if constexpr (requires { members.warp_width(); }) {
    narrowed = length <= 4U * members.warp_width() && members.spans_warps();
    if (narrowed) busy.threads = members.warp_width();
    takes_part = busy.id < busy.threads;
  }
  for (unsigned run = 2; takes_part && length > 1 && (run == 2 || run < length); run *= 2) {
    // An odd number of stages ends in a pass that repeats one, which changes nothing.
    for (unsigned gap = run / 2;; gap = larger(gap / 4, 1)) {
      const unsigned quads = (divide_up(length, 4) + gap - 1) & ~(gap - 1);
      cohort::parallel_for(nested_range<Which>(team, 0U, quads),
                           BitonicQuads<Items, Less>{items, less, length, gap, gap == run / 2});
      // The next pass groups the items differently. A loop over lanes ends in a barrier already.
      if constexpr (Which != Level::lanes) busy.sync();
      if (gap == 1) break;
    }
  }
  if (narrowed) members.sync();
}

template <Level Which, class Member, class Keys, class Values, class Less>
COHORT_FORCEINLINE void sort_nested(const Member& team, const Keys& keys, const Values& values,
                                    const Less& less) {
  using Items = SortItems<typename SortedElement<Keys>::type, typename SortedElement<Values>::type,
                          Keys, Values>;
  if constexpr (has_values<Values>) {
    if (keys.extent(0) != values.extent(0)) {
      COHORT_STOP_KERNEL(
          "cohort: a sort in a kernel was given %llu keys but %llu values. Pass subviews of the "
          "same length.\n",
          static_cast<unsigned long long>(keys.extent(0)),
          static_cast<unsigned long long>(values.extent(0)));
    }
  }
  sort_in_group<Which>(team, Items{keys, values}, keys.extent(0), less);
}

}  // namespace detail

// Every thread and lane of the team, or every lane of the thread, makes the same call. It begins
// and ends with a barrier among them. Equal keys may change places. The Views have rank 1 and
// are not const. The kernel stops if keys and values differ in length.

template <TeamMember Member, AnyView Keys, class Less = detail::AscendingKeys>
COHORT_FORCEINLINE void sort_team(const Member& team, const Keys& keys, const Less& less = {}) {
  detail::sort_nested<detail::Level::all>(team, keys, detail::KeysOnly{}, less);
}

template <TeamMember Member, AnyView Keys, class Less = detail::AscendingKeys>
COHORT_FORCEINLINE void sort_thread(const Member& team, const Keys& keys, const Less& less = {}) {
  detail::sort_nested<detail::Level::lanes>(team, keys, detail::KeysOnly{}, less);
}

template <TeamMember Member, AnyView Keys, AnyView Values, class Less = detail::AscendingKeys>
COHORT_FORCEINLINE void sort_by_key_team(const Member& team, const Keys& keys, const Values& values,
                                         const Less& less = {}) {
  detail::sort_nested<detail::Level::all>(team, keys, values, less);
}

template <TeamMember Member, AnyView Keys, AnyView Values, class Less = detail::AscendingKeys>
COHORT_FORCEINLINE void sort_by_key_thread(const Member& team, const Keys& keys,
                                           const Values& values, const Less& less = {}) {
  detail::sort_nested<detail::Level::lanes>(team, keys, values, less);
}

}  // namespace cohort
