// The kernels that treat each position by itself. An update has `load(i)` and `store(i, loaded)`.
#pragma once

#include <cohort/algorithms/std/sources.hpp>

#include <type_traits>
#include <utility>

namespace cohort::detail::algorithm {

/// What an update loads if it does all its work in `store`.
struct Nothing {};

template <class To, class From>
struct Assign {
  To to;
  From from;

  COHORT_FORCEINLINE decltype(auto) load(Index i) const { return from[i]; }
  template <class Value>
  COHORT_FORCEINLINE void store(Index i, Value&& value) const {
    to[i] = static_cast<Value&&>(value);
  }
};

template <class Update>
inline constexpr bool copies_bytes = false;
template <class T, class U>
inline constexpr bool copies_bytes<Assign<T*, U*>> =
    std::is_same_v<const T, const U> && std::is_trivially_copyable_v<T>;

/// Updates one position in each call.
template <class Update>
struct UpdateEach {
  Update update;

  COHORT_FORCEINLINE void operator()(Index i) const { update.store(i, update.load(i)); }

  COHORT_FORCEINLINE void run_chunk(Index begin, Index end) const {
    if constexpr (copies_bytes<Update>) {
      __builtin_memmove(update.to + begin, update.from + begin, (end - begin) * sizeof *update.to);
    } else {
      for (Index i = begin; i < end; ++i) (*this)(i);
    }
  }
};

/// Up to four positions, `threads` apart. One small load for each thread is too few to
/// fill a GPU's memory bus, and the compiler cannot move a load above a store by itself.
template <class Update>
struct UpdateFour {
  Update update;
  Index items;
  Index threads;

  COHORT_FORCEINLINE void operator()(Index i) const {
    if (i + 3 * threads < items) {
      auto a = update.load(i);
      auto b = update.load(i + threads);
      auto c = update.load(i + 2 * threads);
      auto d = update.load(i + 3 * threads);
      update.store(i, std::move(a));
      update.store(i + threads, std::move(b));
      update.store(i + 2 * threads, std::move(c));
      update.store(i + 3 * threads, std::move(d));
    } else {
      COHORT_DEVICE_UNROLL(1)
      for (; i < items; i += threads) update.store(i, update.load(i));
    }
  }
};

template <class On, class Update>
COHORT_FUNCTION void run_update(const On& on, Index items, const Update& update) {
  using Loaded = std::remove_cvref_t<decltype(update.load(0))>;
  if (items == 0) return;
  if constexpr (!On::on_gpu) {
    const Index chunks = on.chunks(items);
    on.each(chunks, InChunks<UpdateEach<Update>>{{update}, items, chunks});
  } else if constexpr (On::is_team || std::is_empty_v<Loaded> || sizeof(Loaded) > 16) {
    on.each(items, UpdateEach<Update>{update});
  } else {
    // Only where that leaves enough threads to fill the device. Rounding keeps warps aligned.
    const Index quarter = divide_up(items, 4 * 256) * 256;
    const Index threads = quarter >= on.concurrency() ? quarter : items;
    on.each(threads, UpdateFour<Update>{update, items, threads});
  }
}

/// `to[i] = from[i]`
template <class On, class To, class From>
COHORT_FUNCTION void assign(const On& on, Index items, const To& to, const From& from) {
  algorithm::run_update(on, items, Assign<To, From>{to, from});
}

template <class T, class Head, class Tail>
struct Chained {
  Head head;
  Index head_size;
  Tail tail;

  COHORT_FORCEINLINE T operator[](Index i) const {
    if (i < head_size) return head[i];
    return tail[i - head_size];
  }
};

/// Writes `head_size` elements of `head` and then `tail`. A GPU saves a launch by branching, where
/// a host would lose its vectors.
template <class On, class To, class Head, class Tail>
COHORT_FUNCTION void assign_chained(const On& on, const To& to, const Head& head, Index head_size,
                                    const Tail& tail) {
  if constexpr (On::on_gpu) {
    algorithm::assign(on, to.size, to.elements(),
                      Chained<typename To::value_type, Head, Tail>{head, head_size, tail});
  } else {
    algorithm::assign(on, head_size, to.elements(), head);
    algorithm::assign(on, to.size - head_size, to.elements() + head_size, tail);
  }
}

}  // namespace cohort::detail::algorithm
