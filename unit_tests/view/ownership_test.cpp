// Objects that own Views and count their copies go through every algorithm, container and kind of
// copy. After each step the values are those of a std::vector, and every count is exact.
#include <cohort/algorithms/sort.hpp>
#include <cohort/algorithms/std_algorithms.hpp>
#include <cohort/containers/dual_view.hpp>
#include <cohort/containers/unordered_map.hpp>
#include <cohort/core/malloc.hpp>

#include "support.hpp"

#include <atomic>
#include <functional>
#include <map>
#include <numeric>
#include <random>

namespace cohort::test {
namespace ownership_test {

using Host = DefaultHostExecutionSpace;
using HostTeams = TeamPolicy<Host>;
using Row = View<int, HostSpace>;

std::atomic<std::int64_t> live_objects = 0;
std::atomic<int> uses_of_dead_objects = 0;

/// Counts the objects that hold one, and notices an assignment to memory that holds none.
class Life {
 public:
  COHORT_FUNCTION Life() { COHORT_IF_ON_HOST((++live_objects;)) }
  COHORT_FUNCTION Life(const Life& other) : Life() { other.check(); }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it frees nothing
  COHORT_FUNCTION Life& operator=(const Life& other) {
    check();
    other.check();
    return *this;
  }
  COHORT_FUNCTION ~Life() {
    check();
    self_ = nullptr;
    COHORT_IF_ON_HOST((--live_objects;))
  }

 private:
  COHORT_FUNCTION void check() const {
    COHORT_IF_ON_HOST((if (self_ != this)++ uses_of_dead_objects;))
  }

  const Life* volatile self_ = this;
};

/// Its row holds its key.
struct Item {
  int key = 0;
  Row row;
  Life life;

  COHORT_FUNCTION bool operator<(const Item& other) const { return key < other.key; }
  COHORT_FUNCTION bool operator==(const Item& other) const { return key == other.key; }
};

using Items = View<Item*, Host>;
using Keys = std::vector<int>;
constexpr int kinds = 40;

struct IsOdd {
  COHORT_FUNCTION bool operator()(const Item& item) const { return item.key % 2 == 1; }
};
bool is_odd(int key) { return key % 2 == 1; }

struct Larger {
  COHORT_FUNCTION Item operator()(const Item& a, const Item& b) const { return a < b ? b : a; }
};
int larger(int a, int b) { return std::max(a, b); }

struct Pick {
  Items originals;
  int key = 0;
  COHORT_FUNCTION Item operator()() const { return originals(key); }
  COHORT_FUNCTION Item operator()(const Item& item) const { return originals(item.key / 2); }
};

struct Kernels {
  Items a, b;

  COHORT_FUNCTION void operator()(int i) const {
    const Item kept = a(i);
    a(i) = b(i);
    b(i) = kept;
  }
  COHORT_FUNCTION void operator()(const HostTeams::member_type& team) const {
    local_deep_copy(team, b, a);
    cohort::reverse(team, b);
    sort_team(team, a);
  }
};

/// Two Views of Items, and the keys that they should hold.
class World {
 public:
  World(int size, unsigned seed)
      : n(size), a("a", n), b("b", n), x(n), y(n), originals("originals", kinds), random_(seed) {
    for (int key = 0; key < kinds; ++key) {
      originals(key) = {key, Row("row"), {}};
      originals(key).row() = key;
    }
    scramble(a, x, 0, n);
    scramble(b, y, 0, n);
  }

  int below(int limit) { return static_cast<int>(random_() % limit); }

  /// Also for the elements that an algorithm leaves unspecified.
  void scramble(const Items& items, Keys& keys, std::ptrdiff_t begin, std::ptrdiff_t end) {
    for (auto i = begin; i < end; ++i) items(i) = originals(keys[i] = below(kinds));
  }

  void expect_right() const {
    Keys owners(kinds, 1);
    for (int i = 0; i < n; ++i) {
      ASSERT_EQ(a(i).key, x[i]) << i;
      ASSERT_EQ(b(i).key, y[i]) << i;
      ASSERT_EQ(a(i).row(), x[i]) << i;
      ASSERT_EQ(b(i).row(), y[i]) << i;
      ++owners[x[i]];
      ++owners[y[i]];
    }
    for (int key = 0; key < kinds; ++key) ASSERT_EQ(originals(key).row.use_count(), owners[key]);
    ASSERT_EQ(live_objects, kinds + 2 * n);
    ASSERT_EQ(uses_of_dead_objects, 0);
  }

  const int n;
  Items a, b;
  Keys x, y;
  Items originals;

 private:
  std::mt19937 random_;
};

using Steps = std::map<std::string, std::function<void()>>;

void add_moves(Steps& steps, World& w) {
  const Host host;
  steps["copy"] = [=, &w] { cohort::copy(host, w.a, w.b), w.y = w.x; };
  steps["overlapping copy_backward"] = [=, &w] {
    const int k = w.below(w.n);
    cohort::copy_backward(host, begin(w.a), begin(w.a) + k, end(w.a));
    std::copy_backward(w.x.begin(), w.x.begin() + k, w.x.end());
  };
  steps["move"] = [=, &w] {
    cohort::move(host, w.a, w.b), w.y = w.x;
    w.scramble(w.a, w.x, 0, w.n);
  };
  steps["shift_left"] = [=, &w] {
    const int k = w.below(w.n);
    cohort::shift_left(host, w.a, k), std::shift_left(w.x.begin(), w.x.end(), k);
    w.scramble(w.a, w.x, w.n - k, w.n);
  };
  steps["shift_right"] = [=, &w] {
    const int k = w.below(w.n);
    cohort::shift_right(host, w.a, k), std::shift_right(w.x.begin(), w.x.end(), k);
    w.scramble(w.a, w.x, 0, k);
  };
  steps["swap_ranges"] = [=, &w] { cohort::swap_ranges(host, w.a, w.b), w.x.swap(w.y); };
  steps["reverse_copy"] = [=, &w] {
    cohort::reverse_copy(host, w.a, w.b), std::ranges::reverse_copy(w.x, w.y.begin());
  };
  steps["rotate"] = [=, &w] {
    const int k = w.below(w.n);
    cohort::rotate(host, w.a, k), std::rotate(w.x.begin(), w.x.begin() + k, w.x.end());
  };
  steps["rotate_copy"] = [=, &w] {
    const int k = w.below(w.n);
    cohort::rotate_copy(host, w.a, k, w.b);
    std::ranges::rotate_copy(w.x, w.x.begin() + k, w.y.begin());
  };
}

void add_selections(Steps& steps, World& w) {
  const Host host;
  steps["copy_if"] = [=, &w] {
    cohort::copy_if(host, w.a, w.b, IsOdd()), std::ranges::copy_if(w.x, w.y.begin(), is_odd);
  };
  steps["remove_if"] = [=, &w] {
    cohort::remove_if(host, w.a, IsOdd());
    w.scramble(w.a, w.x, std::remove_if(w.x.begin(), w.x.end(), is_odd) - w.x.begin(), w.n);
  };
  steps["unique"] = [=, &w] {
    cohort::unique(host, w.a);
    w.scramble(w.a, w.x, std::unique(w.x.begin(), w.x.end()) - w.x.begin(), w.n);
  };
  steps["unique_copy"] = [=, &w] {
    cohort::unique_copy(host, w.a, w.b), std::ranges::unique_copy(w.x, w.y.begin());
  };
  steps["partition_copy"] = [=, &w] {
    const auto odd = std::ranges::count_if(w.x, is_odd);
    cohort::partition_copy(host, begin(w.a), end(w.a), begin(w.b), begin(w.b) + odd, IsOdd());
    std::ranges::partition_copy(w.x, w.y.begin(), w.y.begin() + odd, is_odd);
  };
  steps["min_element"] = [=, &w] {
    EXPECT_EQ(cohort::min_element(host, w.a)->key, std::ranges::min(w.x));
  };
}

void add_new_values(Steps& steps, World& w) {
  const Host host;
  steps["fill"] = [=, &w] { cohort::fill(host, w.b, w.originals(3)), w.y.assign(w.n, 3); };
  steps["generate"] = [=, &w] {
    cohort::generate(host, w.b, Pick{w.originals, 5}), w.y.assign(w.n, 5);
  };
  steps["transform"] = [=, &w] {
    cohort::transform(host, w.a, w.b, Pick{w.originals});
    std::ranges::transform(w.x, w.y.begin(), [](int key) { return key / 2; });
  };
  steps["replace_if"] = [=, &w] {
    cohort::replace_if(host, w.b, IsOdd(), w.originals(8)), std::ranges::replace_if(w.y, is_odd, 8);
  };
  steps["replace_copy_if"] = [=, &w] {
    cohort::replace_copy_if(host, w.a, w.b, IsOdd(), w.originals(6));
    std::ranges::replace_copy_if(w.x, w.y.begin(), is_odd, 6);
  };
  steps["reduce"] = [=, &w] {
    w.b(0) = cohort::reduce(host, w.a, w.originals(0), Larger()), w.y[0] = std::ranges::max(w.x);
  };
  steps["exclusive_scan"] = [=, &w] {
    cohort::exclusive_scan(host, w.a, w.b, w.originals(9), Larger());
    std::exclusive_scan(w.x.begin(), w.x.end(), w.y.begin(), 9, larger);
  };
}

void add_sorts(Steps& steps, World& w) {
  const auto keys_of = [](const Keys& keys) {
    const View<int*, Host> view("keys", keys.size());
    std::ranges::copy(keys, view.data());
    return view;
  };
  steps["sort"] = [&w] { cohort::sort(w.a), std::ranges::sort(w.x); };
  steps["sort_by_key"] = [=, &w] { sort_by_key(keys_of(w.x), w.a), std::ranges::sort(w.x); };
  steps["BinSort"] = [=, &w] {
    using KeyView = View<int*, Host>;
    BinSort<KeyView, BinOp1D<KeyView>> bins(keys_of(w.x), BinOp1D<KeyView>(8, 0, kinds), true);
    bins.create_permute_vector();
    bins.sort(w.a), std::ranges::sort(w.x);
  };
  steps["a team's copy, reverse and sort"] = [&w] {
    parallel_for(HostTeams(1, std::min(2, Host::concurrency())), Kernels{w.a, w.b});
    std::ranges::reverse_copy(w.x, w.y.begin()), std::ranges::sort(w.x);
  };
}

void add_copies(Steps& steps, World& w) {
  steps["swap in a kernel"] = [&w] {
    parallel_for(RangePolicy<Host>(0, w.n), Kernels{w.a, w.b}), w.x.swap(w.y);
  };
  steps["deep_copy"] = [&w] { deep_copy(w.b, w.a), w.y = w.x; };
  steps["deep_copy into an unmanaged View"] = [&w] {
    deep_copy(Host(), Items(w.b.data(), w.n), w.a), w.y = w.x;
  };
  steps["deep_copy of a value"] = [&w] { deep_copy(w.b, w.originals(7)), w.y.assign(w.n, 7); };
  steps["deep_copy to a value"] = [&w] { deep_copy(w.b(0), subview(w.a, 0)), w.y[0] = w.x[0]; };
  steps["strided deep_copy"] = [&w] {
    const View<Item* [2], LayoutRight, Host> pairs("pairs", w.n);
    deep_copy(subview(pairs, ALL, 1), w.a), deep_copy(w.b, subview(pairs, ALL, 1)), w.y = w.x;
  };
  steps["mirror"] = [&w] { w.b = create_mirror(w.a), deep_copy(w.b, w.a), w.y = w.x; };
  steps["resize"] = [&w] { resize(w.a, w.n + 9), resize(w.a, w.n); };
  steps["realloc"] = [&w] { realloc(w.a, w.n), w.scramble(w.a, w.x, 0, w.n); };
  steps["DualView"] = [&w] {
    DualView<Item*, Host> dual("dual", w.n);
    deep_copy(dual.view_host(), w.a);
    dual.modify_host();
    dual.resize(w.n + 3);
    dual.sync_device();
    deep_copy(w.b, subview(dual.view_device(), std::pair(0, w.n))), w.y = w.x;
  };
  steps["UnorderedMap"] = [&w] {
    UnorderedMap<int, Item, Host> map(w.n);
    for (int i = 0; i < w.n; ++i) map.insert(i, w.a(i));
    map.rehash(3 * w.n);
    for (int i = 0; i < w.n; ++i) w.b(i) = map.value_at(map.find(i));
    w.y = w.x;
  };
}

TEST(Ownership, EveryWayOfMovingObjectsKeepsTheirValuesAndCounts) {
  // The largest is above the sizes at which algorithms start to use threads.
  const int sizes[] = {1, 17, 2000, 4500};
  for (int seed = 0; seed < count_from("COHORT_TEST_SEEDS", 4); ++seed) {
    World world(sizes[seed % 4], seed);
    Steps steps;
    for (const auto add : {add_moves, add_selections, add_new_values, add_sorts, add_copies}) {
      add(steps, world);
    }
    std::vector<std::pair<std::string, std::function<void()>>> order(steps.begin(), steps.end());
    std::ranges::shuffle(order, std::mt19937(seed));
    for (const auto& [name, step] : order) {
      SCOPED_TRACE(name + ", seed " + std::to_string(seed));
      world.scramble(world.a, world.x, 0, world.below(world.n) + 1);
      step();
      ASSERT_NO_FATAL_FAILURE(world.expect_right());
    }
  }
  EXPECT_EQ(live_objects, 0);
}

using Rows = View<Row*, Host>;

Rows numbered_rows(int count) {
  const Rows rows("rows", count);
  for (int i = 0; i < count; ++i) (rows(i) = Row("row"))() = i;
  return rows;
}

TEST(Ownership, RowsThatAKernelSwapsOrKeepsLiveOnWithNoOtherOwner) {
  const Rows kept("kept", 100);
  {
    const Rows a = numbered_rows(100);
    const Rows b = numbered_rows(100);
    parallel_for(RangePolicy<Host>(0, 100), [=](int i) {
      const Row row = a(i);  // NOLINT(performance-unnecessary-copy-initialization): a swap
      a(i) = b(99 - i);
      b(99 - i) = row;
      kept(i) = a(i);
    });
  }
  for (int i = 0; i < 100; ++i) {
    ASSERT_EQ(kept(i).use_count(), 1);
    ASSERT_EQ(kept(i)(), 99 - i);
  }
}

TEST(Ownership, AKernelsCopyOfACapturedViewHasItsLabelAndLeavesItsCount) {
  const View<int**, Host> matrix("matrix", 8, 3);
  std::atomic<int> right = 0;
  parallel_for(RangePolicy<Host>(0, 8), [matrix, &right](int i) {
    const auto row = subview(matrix, i, ALL);
    if (row.label() == "matrix" && row.use_count() == 2) ++right;
  });
  EXPECT_EQ(right, 8);
  EXPECT_EQ(matrix.use_count(), 1);
}

TEST(Ownership, DeepCopyIntoMemoryThatHoldsNoObjectsCopiesBytes) {
  const Rows rows = numbered_rows(5);
  constexpr std::size_t bytes = 5 * sizeof(Row);
  void* const raw = kokkos_malloc<HostSpace>(bytes);
  std::vector<std::uint64_t> foreign(bytes / 8);
  const Rows uninitialized(view_alloc("uninitialized", WithoutInitializing), 5);
  for (const Rows& to : {Rows(static_cast<Row*>(raw), 5),
                         Rows(reinterpret_cast<Row*>(foreign.data()), 5), uninitialized}) {
    std::memset(static_cast<void*>(to.data()), 0xFF, bytes);
    deep_copy(to, rows);
    EXPECT_EQ(to(4)(), 4);
    EXPECT_EQ(rows(4).use_count(), 1);
  }
  kokkos_free<HostSpace>(raw);
}

/// Knows whether it was constructed where it is.
struct Anchored {
  const Anchored* self = this;
  int value = 0;

  Anchored() = default;
  COHORT_FUNCTION Anchored(const Anchored& other) : value(other.value) {}
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it frees nothing
  COHORT_FUNCTION Anchored& operator=(const Anchored& other) {
    value = other.value;
    return *this;
  }
  COHORT_FUNCTION ~Anchored() { self = nullptr; }
};

KERNEL_TEST(Ownership, ResizeWithoutInitializingConstructsTheElementsThatItKeeps) {
  View<Anchored**> view("view", 2, 3);
  parallel_for(6, COHORT_LAMBDA(int n) { view(n / 3, n % 3).value = n; });
  resize(WithoutInitializing, view, 3, 2);
  const Checks checks;
  parallel_for(
      4, COHORT_LAMBDA(int n) {
        const Anchored& kept = view(n / 2, n % 2);
        checks.that(kept.self == &kept);
        checks.equal(kept.value, n / 2 * 3 + n % 2);
      });
  EXPECT_TRUE(checks.passed());
}

TEST(Ownership, ResizeWithoutInitializingKeepsTheSharesOfItsRows) {
  Rows rows = numbered_rows(3);
  resize(WithoutInitializing, rows, 2);
  EXPECT_EQ(rows(1)(), 1);
  EXPECT_EQ(rows(1).use_count(), 1);
  std::destroy_n(rows.data(), 2);
}

/// Its assignment leaves a part alone.
struct Placed {
  int value = 0;
  int place = 0;

  Placed() = default;
  Placed(const Placed&) = default;
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it frees nothing
  COHORT_FUNCTION Placed& operator=(const Placed& other) {
    value = other.value;
    return *this;
  }
};

TEST(Ownership, DeepCopyBetweenHostViewsWithGapsUsesTheElementsAssignment) {
  const View<Placed* [2], LayoutRight, Host> pairs("pairs", 3);
  pairs(2, 0).value = 7;
  pairs(2, 1).place = 1;
  deep_copy(subview(pairs, ALL, 1), subview(pairs, ALL, 0));
  EXPECT_EQ(pairs(2, 1).value, 7);
  EXPECT_EQ(pairs(2, 1).place, 1);
}

/// Copies value 7 from place 1 to an element of place 2, and gives the place that it then has.
template <class To, class From>
int place_after_copy(const To& to, const From& from) {
  const auto set = [](const auto& view, int value, int place) {
    const View<Placed, HostSpace> element("element");
    element().value = value;
    element().place = place;
    using Memory = typename std::remove_cvref_t<decltype(view)>::memory_space;
    deep_copy(View<Placed, Memory>(view.data()), element);
  };
  set(from, 7, 1);
  set(to, 0, 2);
  deep_copy(to, from);
  const Placed copied = value_of(View<Placed, typename To::memory_space>(to.data()));
  EXPECT_EQ(copied.value, 7);
  return copied.place;
}

TEST(Ownership, DeepCopyAssignsInAnySpaceUnlessTheViewsAreAlikeAndHaveNoGaps) {
  using Matrix = View<Placed**, LayoutRight>;
  const Matrix a("a", 3, 2), b("b", 3, 2);
  EXPECT_EQ(place_after_copy(a, b), 1);
  EXPECT_EQ(place_after_copy(subview(a, ALL, 1), subview(b, ALL, 0)), 2);
  EXPECT_EQ(place_after_copy(subview(a, ALL, pair(0, 1)), subview(b, ALL, pair(1, 2))), 2);
  EXPECT_EQ(place_after_copy(View<Placed**, LayoutLeft>("left", 3, 2), b), 2);
  EXPECT_EQ(place_after_copy(View<Placed**, LayoutStride>(a), b), 2);
  const View<Placed**, LayoutLeft, HostSpace> host("host", 3, 2);
  EXPECT_EQ(place_after_copy(View<Placed**, LayoutRight, SharedSpace>("shared", 3, 2), host), 2);
}

TEST(Ownership, ResizeAssignsInAnySpace) {
  Placed placed;
  placed.value = 7;
  placed.place = 1;
  View<Placed*> view("view", 1);
  deep_copy(view, View<Placed*, HostSpace>(&placed, 1));
  resize(view, 2);
  const Placed kept = value_of(subview(view, 0));
  EXPECT_EQ(kept.value, 7);
  EXPECT_EQ(kept.place, 0);
}

TEST(Ownership, ACopyOfAColumnToTheDeviceTakesNoShares) {
  const View<Row* [2], LayoutRight, Host> pairs("pairs", 3);
  pairs(1, 0) = Row("row");
  const View<Row*> column("column", 3);
  deep_copy(column, subview(pairs, ALL, 0));
  EXPECT_EQ(pairs(1, 0).use_count(), on_gpu ? 1 : 2);
}

using MemberPointer = decltype(&Placed::value);

struct HoldsMemberPointer {
  char before;
  MemberPointer member;
};

TEST(Ownership, NewPointersToMembersAreNull) {
  const auto pointers = create_mirror_view_and_copy(HostSpace(), View<MemberPointer*>("bare", 37));
  const auto holders =
      create_mirror_view_and_copy(HostSpace(), View<HoldsMemberPointer*>("held", 37));
  for (int i = 0; i < 37; ++i) {
    EXPECT_TRUE(pointers(i) == nullptr && holders(i).member == nullptr && holders(i).before == 0);
  }
}

}  // namespace ownership_test
}  // namespace cohort::test
