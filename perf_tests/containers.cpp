// The containers and atomics, each at a size where latency counts and at one where throughput does.
#include "bench.hpp"

#include <Kokkos_Bitset.hpp>
#include <Kokkos_DualView.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_UnorderedMap.hpp>

namespace bench {
namespace containers_cases {

using Space = Kokkos::DefaultExecutionSpace;
using Map = Kokkos::UnorderedMap<unsigned, unsigned>;

/// Distinct for distinct arguments, and in no order.
KOKKOS_INLINE_FUNCTION unsigned scramble(unsigned i) {
  i *= 2654435761U;
  return (i ^ i >> 15) * 2246822519U;
}

KOKKOS_INLINE_FUNCTION unsigned pick(unsigned i, unsigned choices) {
  return static_cast<unsigned>(std::uint64_t{scramble(i)} * choices >> 32);
}

Result dual_view_sync(const Size& size) {
  Kokkos::DualView<double*> dual("dual", size[0]);
  for (int i = 0; i < size[0]; ++i) dual.view_host()(i) = i % 7;
  const double seconds = time_calls([&] {
    dual.modify_host();
    dual.sync_device();
    dual.modify_device();
    dual.sync_host();
  });
  return {seconds, checksum(dual.view_device())};
}

Result scatter_histogram(const Size& size) {
  const int bins = size[1];
  const Vector counts("counts", bins);
  auto scatter = Kokkos::Experimental::create_scatter_view(counts);
  auto target = counts;
  const double seconds = time_calls([&] {
    Kokkos::deep_copy(Space(), counts, 0.0);
    scatter.reset_except(counts);
    Kokkos::parallel_for(
        "count", size[0], KOKKOS_LAMBDA(int i) { scatter.access()(pick(i, bins)) += 1; });
    Kokkos::Experimental::contribute(target, scatter);
  });
  return {seconds, checksum(counts)};
}

Result atomic_histogram(const Size& size) {
  const int bins = size[1];
  const Vector counts("counts", bins);
  const double seconds = time_calls([&] {
    Kokkos::deep_copy(Space(), counts, 0.0);
    Kokkos::parallel_for(
        "count", size[0],
        KOKKOS_LAMBDA(int i) { Kokkos::atomic_add(&counts(pick(i, bins)), 1.0); });
  });
  return {seconds, checksum(counts)};
}

void insert_keys(const Map& map, int count) {
  Kokkos::parallel_for("insert", count, KOKKOS_LAMBDA(int i) { map.insert(scramble(i), i); });
}

Result map_insert(const Size& size) {
  Map map(size[0]);
  const double seconds = time_calls([&] {
    map.clear();
    insert_keys(map, size[0]);
  });
  return {seconds, static_cast<double>(map.size())};
}

/// Half of the keys are there.
Result map_find(const Size& size) {
  const Map map(size[0]);
  insert_keys(map, size[0]);
  const Vector found("found", 2 * size[0]);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        "find", 2 * size[0], KOKKOS_LAMBDA(int i) {
          const unsigned at = map.find(scramble(i));
          found(i) = map.valid_at(at) ? map.value_at(at) : 0;
        });
  });
  return {seconds, checksum(found)};
}

Result bitset(const Size& size) {
  const int n = size[0];
  Kokkos::Bitset<Space> bits(n);
  unsigned ones = 0;
  const double seconds = time_calls([&] {
    bits.reset();
    Kokkos::parallel_for("set", n, KOKKOS_LAMBDA(int i) { bits.set(pick(i, n)); });
    ones = bits.count();
  });
  return {seconds, static_cast<double>(ones)};
}

Result unique_token(const Size& size) {
  const Kokkos::Experimental::UniqueToken<Space> tokens;
  // Apart on a host, where neighbours would share a cache line.
  const Kokkos::View<double* [16]> workspace("workspace", tokens.size());
  const Vector y("y", size[0]);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        "borrow", size[0], KOKKOS_LAMBDA(int i) {
          const int token = tokens.acquire();
          workspace(token, 0) = i % 7;
          y(i) = workspace(token, 0) + workspace(token, 1);
          tokens.release(token);
        });
  });
  return {seconds, checksum(y)};
}

constexpr int small = 4096;
constexpr int big = large(1 << 22);

const Case cases[] = {
    {"dual_view_sync", dual_view_sync, {{small}, {big}}, {}},
    {"scatter_histogram", scatter_histogram, {{small, 64}, {big, 100000}}, {}},
    {"atomic_histogram", atomic_histogram, {{small, 64}, {big, 100000}}, {}},
    {"map_insert", map_insert, {{small}, {big}}, {}},
    {"map_find", map_find, {{small}, {big}}, {}},
    {"bitset", bitset, {{small}, {big}}, {}},
    {"unique_token", unique_token, {{small}, {big}}, {}},
};

}  // namespace containers_cases
}  // namespace bench
