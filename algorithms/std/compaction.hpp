// Packs the elements that pass a test, in order: the step that the selecting algorithms share.
#pragma once

#include <cohort/algorithms/std/numeric.hpp>
#include <cohort/algorithms/std/updates.hpp>
#include <cohort/backends/services/select.hpp>

#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

namespace cohort::detail::algorithm {

/// Stands for the destination of rejected elements where there is none.
struct Discard {};

/// A scan that counts the elements kept. `Keep` is a source of bools.
template <class From, class Keep, class To, class Rejected = Discard>
struct Compact {
  using value_type = Index;
  static constexpr bool discards = std::is_same_v<Rejected, Discard>;
  From from;
  Keep keep;
  To to;
  Rejected rejected = {};

  COHORT_FORCEINLINE void operator()(Index i, Index& kept, bool final) const {
    const bool keeps = keep[i];
    if (final && keeps) to[kept] = from[i];
    if constexpr (!discards) {
      if (final && !keeps) rejected[i - kept] = from[i];
    }
    kept += keeps ? 1 : 0;
  }

  COHORT_FORCEINLINE void run_chunk(Index i, Index end, Index& kept, bool final) const {
    Index count = kept;
    if (!final) {
      // With the very first element out of the loop, unique's test vectorises too.
      if (i == 0) count += keep[0] ? 1 : 0;
      for (i = larger(i, 1); i < end; ++i) count += keep[i] ? 1 : 0;
    }
    for (; i < end; i += batch) {
      const Index length = smaller(batch, end - i);
      std::uint32_t keeps[batch];
      for (Index k = 0; k < length; ++k) keeps[k] = keep[i + k] ? 1 : 0;
      if constexpr (!discards) pack(rejected + (i - count), from + i, length, keeps, 1);
      count += pack(to + count, from + i, length, keeps, 0);
    }
    kept = count;
  }

 private:
  static constexpr Index batch = 256;

  /// Copies the elements whose flag is not `unwanted`, and counts them. Listing their positions
  /// first takes no branch that depends on the data.
  template <class Out>
  COHORT_FORCEINLINE static Index pack(Out out, From in, Index length, const std::uint32_t* flags,
                                       std::uint32_t unwanted) {
    std::uint16_t positions[batch];
    Index count = 0;
    for (Index k = 0; k < length; ++k) {
      positions[count] = static_cast<std::uint16_t>(k);
      count += flags[k] ^ unwanted;
    }
    for (Index k = 0; k < count; ++k) out[k] = in[positions[k]];
    return count;
  }
};

/// One pass of a host space over a Compact, with a running count for each chunk.
template <class Kernel>
struct CompactPass {
  using is_cohort_kernel = void;
  InChunks<Kernel> kernel;
  Index* counts;
  bool final;

  COHORT_FUNCTION void operator()(Index chunk) const { kernel(chunk, counts[chunk], final); }
};

/// Counts, checks the total against the destinations, and only then writes.
template <class On, class Kernel, class Check>
Index compact_on_host(const On& on, Index size, const Kernel& kernel, const Check& check) {
  const Index chunks = on.chunks(size);
  std::vector<Index> counts(chunks);
  CompactPass<Kernel> pass{{kernel, size, chunks}, counts.data(), false};
  if (chunks > 1 || !check.always_fits(size)) {
    on.each(chunks, pass);
    Index total = 0;
    for (Index& count : counts) total += std::exchange(count, total);
    check(on, size, total);
  }
  pass.final = true;
  on.each(chunks, pass);
  return counts.back();
}

/// Whether the backend's selection can take the place of the scan.
template <class On, class Kernel>
inline constexpr bool backend_compacts = false;
template <class Space, class T, class Keep, class U>
inline constexpr bool backend_compacts<OnSpace<Space>, Compact<T*, Keep, U*>> =
    std::is_same_v<const T, const U> && can_select<Space, U>;

template <class On, class Kernel>
Index compact_by_backend(const On& on, Index size, const Kernel& kernel) {
  // A predicate of the element alone spares the library a second read of it.
  if constexpr (requires { kernel.keep.op(*kernel.from); }) {
    return select_elements(on.space(), on.label(), size, kernel.from, kernel.to, kernel.keep.op);
  } else {
    return select_elements(on.space(), on.label(), size, kernel.from, kernel.to, kernel.keep);
  }
}

/// Where the kept and the rejected elements go. A destination need only hold what it gets.
template <class To, class Rejected = Discard>
struct Destinations {
  Range<To> to;
  Rejected rejected = {};

  COHORT_FORCEINLINE bool always_fits(Index size) const {
    if constexpr (!std::is_same_v<Rejected, Discard>) {
      if (rejected.size < size) return false;
    }
    return to.size >= size;
  }

  template <class On>
  COHORT_FORCEINLINE void operator()(const On& on, [[maybe_unused]] Index size, Index kept) const {
    algorithm::range_at(on, to.first, kept);
    if constexpr (!std::is_same_v<Rejected, Discard>) {
      algorithm::range_at(on, rejected.first, size - kept, "second destination");
    }
  }
};

/// Gives the number kept.
COHORT_ANY_CALLEE
template <class On, class Kernel, class Check>
COHORT_FUNCTION Index compact(const On& on, Index size, const Kernel& kernel, const Check& check) {
  if (size == 0) return 0;
  if constexpr (!On::on_gpu && !On::is_team) {
    return algorithm::compact_on_host(on, size, kernel, check);
  } else {
    if (!check.always_fits(size)) check(on, size, algorithm::count_true(on, size, kernel.keep));
    if constexpr (backend_compacts<On, Kernel>) {
      return compact_by_backend(on, size, kernel);
    } else {
      return algorithm::run_scan(on, size, kernel);
    }
  }
}

/// `keep[i]` may look at elements i - 1 and i. Going left to right leaves those intact, since an
/// element moves only to the left, and so the last one handled is overwritten only by itself.
template <class T, class Member, class Elements, class Keep>
COHORT_FUNCTION Index compact_in_rounds(const Member& team, Index size, const Elements& elements,
                                        const Keep& keep) {
  const Index width = team.team_size() * team.vector_length();
  const auto lanes = group<Level::all>(team);
  Index kept = 0;
  for (Index start = 0; start < size; start += width) {
    const Index i = start + lanes.share.rank;
    const bool keeps = i < size && keep[i];
    const T value = keeps ? static_cast<T>(elements[i]) : T();
    // The scan also stands between this round's reads and its writes.
    const ScanResult<int> scanned = lanes.scan(PlainSum<int>{}, keeps ? 1 : 0);
    if (keeps && kept + scanned.before != i) elements[kept + scanned.before] = value;
    kept += scanned.total;
  }
  team.team_barrier();  // Every thread may now read the result.
  return kept;
}

template <class On, class I, class Keep>
COHORT_FUNCTION I compact_in_place(const On& on, Range<I> range, const Keep& keep) {
  using T = typename I::value_type;
  using Elements = decltype(range.elements());
  const Elements elements = range.elements();
  [[maybe_unused]] const Compact<Elements, Keep, Elements> alone{elements, keep, elements};
  Index kept = 0;
  if constexpr (On::is_team && On::on_gpu) {
    kept = algorithm::compact_in_rounds<T>(on.team, range.size, elements, keep);
  } else if constexpr (On::is_team) {
    // Rounds would cost a host team a barrier for every few elements.
    cohort::single(
        PerTeam(on.team), [&](Index& count) { alone.run_chunk(0, range.size, count, true); }, kept);
  } else {
    if constexpr (!On::on_gpu) {
      if (on.chunks(range.size) == 1) {
        return range.first + algorithm::compact(on, range.size, alone, Destinations<I>{range});
      }
    }
    const auto buffer = on.template buffer<T>(range.size);
    kept = algorithm::compact(on, range.size,
                              Compact<Elements, Keep, T*>{elements, keep, buffer.data()},
                              Destinations<I>{range});
    if (kept < range.size) algorithm::assign(on, kept, elements, buffer.data());
  }
  return range.first + kept;
}

}  // namespace cohort::detail::algorithm
