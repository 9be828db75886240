// UnorderedMap against std::map, and Bitset against std::set.
#include <Kokkos_Bitset.hpp>
#include <Kokkos_UnorderedMap.hpp>

#include "support.hpp"

#include <map>
#include <set>
#include <sstream>

namespace cohort::test {
namespace unordered_map_test {

using Map = UnorderedMap<int, int>;
using Model = std::map<int, int>;

/// Adds 1 to each key's value, or erases it. Counts the calls that changed the set of keys.
int change(const Map& map, const std::vector<int>& keys, bool erase = false) {
  const auto on_device = to_view(keys);
  int changes = 0;
  parallel_reduce(
      keys.size(),
      COHORT_LAMBDA(int i, int& count) {
        using Add = UnorderedMapInsertOpTypes<View<int*, Space>, unsigned>::AtomicAdd;
        count += (erase ? map.erase(on_device(i)) : map.insert(on_device(i), 1, Add()).success())
                     ? 1
                     : 0;
      },
      changes);
  return changes;
}

/// The entries, each of which a kernel must also find by its key.
Model entries_of(const Map::const_map_type& map) {
  const Checks checks;
  parallel_for(
      map.capacity(), COHORT_LAMBDA(unsigned at) {
        checks.that(!map.valid_at(at) || map.find(map.key_at(at)) == at);
        if (at == 0) checks.that(!map.exists(INT_MIN) && !map.valid_at(map.find(INT_MIN)));
      });
  EXPECT_TRUE(checks.passed());
  auto host = Kokkos::create_mirror(map);
  Kokkos::deep_copy(host, map);
  Model entries;
  for (unsigned at = 0; at < host.capacity(); ++at) {
    if (host.valid_at(at)) entries[host.key_at(at)] = host.value_at(at);
  }
  return entries;
}

std::vector<int> random_keys(int count, int distinct, int seed) {
  std::vector<int> keys(count);
  for (int i = 0; i < count; ++i) keys[i] = static_cast<int>(mix(i, seed) % distinct) - 1;
  return keys;
}

TEST(UnorderedMap, FollowsStdMapThroughInsertsErasesAndRehashes) {
  Map map(700);
  Model model;
  for (int round = 0; round < 12; ++round) {
    const auto added = random_keys(1000, 800, round);
    std::size_t before = model.size();
    for (const int key : added) ++model[key];
    EXPECT_EQ(change(map, added), static_cast<int>(model.size() - before));
    EXPECT_EQ(map.size(), model.size());

    const auto removed = random_keys(500, 800, round + 100);
    EXPECT_EQ(change(map, removed, true), 0) << "erased outside the phase";
    EXPECT_TRUE(map.begin_erase());
    EXPECT_EQ(change(map, {5000}), 0) << "inserted within the phase";
    before = model.size();
    for (const int key : removed) model.erase(key);
    EXPECT_EQ(change(map, removed, true), static_cast<int>(before - model.size()));
    EXPECT_TRUE(map.end_erase());
    if (round == 9) map.rehash(2000);
    EXPECT_EQ(map.size(), model.size());
    ASSERT_EQ(entries_of(map), model);
  }
  EXPECT_FALSE(map.failed_insert());
  map.clear();
  EXPECT_EQ(map.size(), 0U);
  EXPECT_EQ(entries_of(map), Model());
}

TEST(UnorderedMap, AFullMapSaysSoAndKeepsItsEntries) {
  Map map(10);
  const auto keys = random_keys(3000, INT_MAX, 1);
  const int added = change(map, keys);
  EXPECT_TRUE(map.failed_insert());
  const Model kept = entries_of(map);
  EXPECT_EQ(std::ssize(kept), added);
  EXPECT_EQ(added, 128);
  map.reset_failed_insert_flag();
  EXPECT_FALSE(map.failed_insert());
  EXPECT_THAT([&] { map.rehash(std::size_t{1} << 32); }, throws_error_with("4294967296"));
  EXPECT_TRUE(map.rehash(keys.size()));
  Model model = kept;
  for (const int key : keys) ++model[key];
  change(map, keys);
  EXPECT_EQ(entries_of(map), model);
}

std::vector<int> keys_from(int first, int count, int copies = 1) {
  const int total = count * copies;
  std::vector<int> keys(total);
  for (int i = 0; i < total; ++i) keys[i] = 7919 * (first + i % count);
  return keys;
}

TEST(UnorderedMap, EveryInsertUpToTheCapacitySucceeds) {
  for (const int hint : {0, 1000, 20000}) {
    Map map(hint);
    const auto room = static_cast<int>(map.capacity());
    // Threads that race to add one key must not use up the room of another.
    EXPECT_EQ(change(map, keys_from(0, room, 3)), room);
    EXPECT_FALSE(map.failed_insert());
    EXPECT_EQ(change(map, keys_from(0, room + 50)), 0);
    EXPECT_TRUE(map.failed_insert());
    Model model;
    for (const int key : keys_from(0, room)) model[key] = 4;
    ASSERT_EQ(entries_of(map), model);

    map.begin_erase();
    EXPECT_EQ(change(map, keys_from(0, 20, 2), true), 20);
    map.end_erase();
    EXPECT_EQ(change(map, keys_from(room, 20)), 20);
    EXPECT_EQ(std::ssize(entries_of(map)), room);
  }
}

TEST(UnorderedMap, RehashingToItsOwnCapacityGrowsOnlyAMapThatIsFillingUp) {
  EXPECT_EQ(Map(0).capacity(), 128U);
  EXPECT_EQ(Map(1000).capacity(), 1280U);
  Map map(100);
  change(map, keys_from(0, 100));
  for (int round = 0; round < 12; ++round) {
    map.rehash(map.capacity());
    EXPECT_EQ(map.capacity(), 256U);
  }
  EXPECT_EQ(entries_of(map).size(), 100U);
}

struct OneBucket {
  COHORT_FUNCTION unsigned operator()(const Array<int, 3>& /*key*/) const { return 7; }
};

KERNEL_TEST(UnorderedMap, ASetOfWideKeysSurvivesTheWorstHash) {
  constexpr int distinct = 1100;
  UnorderedMap<Array<int, 3>, void, Space, OneBucket> set(distinct);
  parallel_for(2 * distinct, COHORT_LAMBDA(int i) { set.insert({1, 2, i / 2}); });
  EXPECT_FALSE(set.failed_insert());
  EXPECT_EQ(set.size(), unsigned{distinct});
}

TEST(UnorderedMap, AMapFilledOnTheHostIsCopiedToOneOfAnyCapacity) {
  Map::HostMirror host(300);
  Model model;
  for (const int key : random_keys(300, 1000, 2)) {
    EXPECT_EQ(host.insert(key, 2 * key).existing(), !model.emplace(key, 2 * key).second);
  }
  Map map;
  deep_copy(map, host);
  EXPECT_EQ(entries_of(map), model);
  EXPECT_EQ(map.size(), model.size());
}

KERNEL_TEST(Bitset, EachBitHasOneWinnerAndCountsOnce) {
  for (const int size : {1, 32, 1001}) {
    Bitset<> bits(size);
    const auto positions = random_keys(size + 9, size + 3, size);
    std::set<int> model;
    for (const int i : positions) {
      if (i >= 0 && i < size) model.insert(i);
    }
    const auto on_device = to_view(positions);
    for (const bool on : {true, false}) {
      unsigned winners = 0;
      parallel_reduce(
          positions.size(),
          COHORT_LAMBDA(int i, unsigned& count) {
            count += (on ? bits.set(on_device(i)) : bits.reset(on_device(i))) ? 1 : 0;
          },
          winners);
      EXPECT_EQ(winners, model.size());
      EXPECT_EQ(bits.count(), on ? model.size() : size - model.size());
      const Bitset<HostSpace> host(size);
      Kokkos::deep_copy(host, ConstBitset<>(bits));
      for (int i = 0; i < size; ++i) EXPECT_EQ(host.test(i), model.contains(i) == on);
      bits.set();
    }
  }
}

struct HashOfParity {
  COHORT_FUNCTION unsigned operator()(int key) const { return key % 2; }
};

KERNEL_TEST(UnorderedMap, ItsHistogramCountsTheChainsOfEachLength) {
  const UnorderedMap<int, void, Space, HashOfParity, Kokkos::equal_to<int>> set(100);
  int positions = 0;
  parallel_reduce(
      7, COHORT_LAMBDA(int i, int& sum) { sum += set.insert(i).list_position(); }, positions);
  EXPECT_EQ(positions, sum_below(4) + sum_below(3));
  auto histogram = set.get_histogram();
  histogram.calculate();
  std::ostringstream lengths;
  histogram.print_length(lengths);
  EXPECT_THAT(lengths.str(), testing::StartsWith("0 , 0 , 0 , 1 , 1 , 0 , "));
}

TEST(Bitset, SearchesWrapAroundAndStayInsideTheSize) {
  using Bits = Bitset<HostSpace>;
  using Found = pair<bool, unsigned>;
  Bits bits(40);
  bits.set();
  EXPECT_EQ(bits.find_any_unset_near(35), Found(false, 3));
  bits.reset(33);
  bits.reset(37);
  EXPECT_EQ(bits.find_any_unset_near(3, Bits::MOVE_HINT_BACKWARD), Found(false, 35));
  EXPECT_EQ(bits.find_any_unset_near(35), Found(true, 37));
  EXPECT_EQ(bits.find_any_unset_near(35, Bits::BIT_SCAN_REVERSE), Found(true, 33));
  EXPECT_EQ(bits.find_any_set_near(45), Found(true, 32));
  EXPECT_EQ(Bits(0).count(), 0U);
  EXPECT_THAT([&] { deep_copy(bits, Bits(41)); }, throws_error_with("41", "40"));
  EXPECT_THAT([] { Bits{std::size_t{1} << 32}; }, throws_error_with("4294967296"));
}

}  // namespace unordered_map_test
}  // namespace cohort::test
