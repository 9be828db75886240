// A layout and an array class that the library has never heard of.
#include "support.hpp"

#include <string>

namespace cohort::test {
namespace open_view_test {

using testing::Each;
using testing::ElementsAre;
using Range = pair<int, int>;

/// A matrix in tiles of 2 x 2, row by row. No strides describe it, and odd extents leave gaps.
struct Tiled {
  using array_layout = Tiled;
  std::size_t dimension[2];

  template <class Extents>
  struct mapping : Extents {
    mapping() = default;
    COHORT_FUNCTION explicit mapping(const Extents& extents, const Tiled& /*layout*/ = {})
        : Extents(extents) {}

    COHORT_FUNCTION std::ptrdiff_t offset(std::ptrdiff_t i, std::ptrdiff_t j) const {
      return (i / 2 * tiles(1) + j / 2) * 4 + i % 2 * 2 + j % 2;
    }
    COHORT_FUNCTION std::size_t span() const { return tiles(0) * tiles(1) * 4; }
    COHORT_FUNCTION Tiled layout() const { return {{this->extent(0), this->extent(1)}}; }
    COHORT_FUNCTION std::ptrdiff_t tiles(int r) const { return (this->extent(r) + 1) / 2; }
  };
};

/// A vector in every other element.
struct Spaced {
  using array_layout = Spaced;
  std::size_t dimension[1];

  template <class Extents>
  struct mapping : Extents {
    mapping() = default;
    COHORT_FUNCTION explicit mapping(const Extents& extents, const Spaced& /*layout*/ = {})
        : Extents(extents) {}

    COHORT_FUNCTION std::ptrdiff_t offset(std::ptrdiff_t i) const { return 2 * i; }
    COHORT_FUNCTION std::size_t stride(std::size_t /*r*/) const { return 2; }
    COHORT_FUNCTION std::size_t span() const { return 2 * this->size(); }
    COHORT_FUNCTION Spaced layout() const { return {{this->extent(0)}}; }
  };
};

/// A vector whose indices start at 1. It is no View, and converts to none.
template <class Memory>
class OneBased : public ViewTraits<int*, LayoutRight, Memory> {
 public:
  using traits = ViewTraits<int*, LayoutRight, Memory>;

  template <class Options>
  OneBased(const Options& options, std::size_t n) : storage_(options, n) {}

  COHORT_FUNCTION int& operator()(int i) const { return storage_(i - 1); }
  COHORT_FUNCTION int* data() const { return storage_.data(); }
  COHORT_FUNCTION LayoutRight layout() const { return storage_.layout(); }
  COHORT_FUNCTION std::size_t extent(std::size_t r) const { return storage_.extent(r); }
  COHORT_FUNCTION std::size_t stride(std::size_t r) const { return storage_.stride(r); }
  COHORT_FUNCTION std::size_t size() const { return storage_.size(); }
  std::string label() const { return storage_.label(); }

 private:
  View<int*, LayoutRight, Memory> storage_;
};

using Matrix = View<int**, Tiled>;
using Vector = OneBased<Space::memory_space>;

static_assert(AnyView<Matrix> && !AnyStridedView<Matrix>);
static_assert(AnyStridedView<View<int*, Spaced>> && AnyStridedView<Vector> && !is_view_v<Vector>);
static_assert(AnyStridedView<const View<const int>> && !AnyView<int*> &&
              !AnyView<std::vector<int>>);
static_assert(!std::is_convertible_v<Matrix, View<int**, LayoutStride>>);
static_assert(!std::is_convertible_v<View<int*>, View<int*, Spaced>>);

/// A View holds a pointer, the extents and strides that its type leaves open, and maybe an owner.
template <class DataType, class Layout, std::size_t Words>
constexpr bool stores() {
  using Unowned = View<DataType, Layout, MemoryUnmanaged>;
  return std::is_trivially_copyable_v<Unowned> &&
         std::is_nothrow_move_constructible_v<View<DataType, Layout>> &&
         (COHORT_CHECKS || (sizeof(Unowned) == (1 + Words) * sizeof(void*) &&
                            sizeof(View<DataType, Layout>) == (2 + Words) * sizeof(void*)));
}
static_assert(stores<int, LayoutRight, 0>() && stores<int, LayoutStride, 0>());
static_assert(stores<int*, LayoutLeft, 1>() && stores<int*, LayoutStride, 2>());
static_assert(stores<int* [3], LayoutRight, 2>() && stores<int* [3], LayoutLeft, 2>());
static_assert(stores<int***, LayoutRight, 4>() && stores<int***, LayoutStride, 6>());
static_assert(stores<int[2][3], LayoutLeft, 1>() && stores<int[2][3], LayoutStride, 2>());
static_assert(stores<int**, Tiled, 2>() && stores<int[2][3], Tiled, 0>());

/// What lies in the memory of `view`, with the gaps.
template <class V>
std::vector<int> memory_of(const V& view) {
  return to_vector(View<const int*, typename V::memory_space>(view.data(), view.span()));
}

/// Element (i, j) of 3 x 3 is 10 i + j + 11.
Matrix numbered() {
  const Matrix matrix("matrix", 3, 3);
  parallel_for(9, COHORT_LAMBDA(int n) { matrix(n / 3, n % 3) = n / 3 * 10 + n % 3 + 11; });
  return matrix;
}

TEST(OwnLayout, IsAllocatedAndIndexedInKernels) {
  EXPECT_THAT(memory_of(numbered()),
              ElementsAre(11, 12, 21, 22, 13, 0, 23, 0, 31, 32, 0, 0, 33, 0, 0, 0));
  EXPECT_EQ(Matrix::required_allocation_size(3, 1), 8 * sizeof(int));
  EXPECT_THAT([] { Matrix("bad", 2, -2); }, throws_error_with("\"bad\"", "negative"));
}

TEST(OwnLayout, ConvertsAndIsMirrored) {
  const View<const int* [3], Tiled> matrix = numbered();
  const auto host = create_mirror_view_and_copy(HostSpace(), matrix);
  EXPECT_EQ(host(1, 2), 23);
  EXPECT_EQ(memory_of(host), memory_of(matrix));
  EXPECT_THAT([&] { static_cast<void>(View<const int[2][3], Tiled>(matrix)); },
              throws_error_with("extent 0 is 3"));
}

TEST(OwnLayout, IsCopiedToAndFromOtherLayouts) {
  const View<double**, LayoutLeft, HostSpace> columns("columns", 3, 3);
  deep_copy(columns, numbered());
  EXPECT_THAT(to_vector(columns), ElementsAre(11, 21, 31, 12, 22, 32, 13, 23, 33));

  const Matrix corner("corner", Tiled{{1, 3}});
  deep_copy(View<int*>(corner.data(), corner.span()), -1);
  deep_copy(Space(), corner, subview(columns, Range(2, 3), ALL));
  EXPECT_THAT(memory_of(corner), ElementsAre(31, 32, -1, -1, 33, -1, -1, -1));
  deep_copy(corner, 7);
  EXPECT_THAT(memory_of(corner), ElementsAre(7, 7, -1, -1, 7, -1, -1, -1));
  EXPECT_THAT([&] { deep_copy(corner, columns); }, throws_error_with("\"corner\" (1, 3)"));
}

TEST(OwnLayout, IsResized) {
  Matrix matrix = numbered();
  resize(matrix, 4, 2);
  EXPECT_THAT(memory_of(matrix), ElementsAre(11, 12, 21, 22, 31, 32, 0, 0));
  realloc(matrix, 2, 2);
  EXPECT_THAT(memory_of(matrix), ElementsAre(0, 0, 0, 0));
}

KERNEL_TEST(OwnLayout, LivesInScratch) {
  using Tile = View<int**, Tiled, Space::scratch_memory_space>;
  const Matrix from = numbered();
  const View<int**, LayoutRight> to("to", 3, 3);
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    const Tile tile(team.team_scratch(0), 3, 3);
    const Tile next(team.team_scratch(0), 3, 3);
    local_deep_copy(team, tile, from);
    local_deep_copy(team, next, -1);
    local_deep_copy(team, to, tile);
  };
  Teams policy = teams_of(1, 4, kernel, ParallelForTag());
  parallel_for(policy.set_scratch_size(0, PerTeam(2 * Tile::shmem_size(3, 3))), kernel);
  EXPECT_THAT(to_vector(to), ElementsAre(11, 12, 13, 21, 22, 23, 31, 32, 33));
}

TEST(OwnLayout, HasSubviewsIfItHasStrides) {
  const View<int*, Spaced> spaced("spaced", 3);
  const auto tail = subview(spaced, Range(1, 3));
  deep_copy(tail, to_view<int>({4, 5}));
  EXPECT_THAT(memory_of(spaced), ElementsAre(0, 0, 4, 0, 5, 0));
  EXPECT_EQ(spaced.use_count(), 2);
}

KERNEL_TEST(OwnArray, IsCopiedAndMirrored) {
  const Vector vector("vector", 3);
  deep_copy(vector, 5);
  parallel_for(1, COHORT_LAMBDA(int) { vector(1) = 4; });
  const auto host = create_mirror(vector);
  deep_copy(host, vector);
  EXPECT_THAT(to_vector(host), ElementsAre(4, 5, 5));
  EXPECT_EQ(host.label(), "vector_mirror");
  EXPECT_EQ(create_mirror_view(vector).data() != vector.data(), on_gpu);

  const OneBased<HostSpace> other("other", 3);
  deep_copy(Space(), other, vector);
  fence();
  EXPECT_THAT(to_vector(other), ElementsAre(4, 5, 5));
  EXPECT_THAT([&] { deep_copy(other, View<int*>()); }, throws_error_with("\"other\" (3)"));
}

TEST(OwnArray, IsCutAndResized) {
  Vector vector("vector", 3);
  deep_copy(subview(vector, Range(1, 3)), 8);
  resize(vector, 4);
  EXPECT_THAT(to_vector(vector), ElementsAre(0, 8, 8, 0));
}

/// Hides members that AnyView asks for.
struct Field : View<int*> {
  using View<int*>::View;
  int size = 0;
  int label = 0;
};

TEST(OwnArray, ThatDerivesFromViewIsUsedAsAView) {
  Field field("field", 2);
  deep_copy(field, 3);
  resize(field, 3);
  const auto head = subview(field, Range(0, 2));
  EXPECT_THAT(to_vector(head), Each(3));
  EXPECT_EQ(field.use_count(), 2);
  EXPECT_THAT(to_vector(create_mirror_view_and_copy(HostSpace(), field)), ElementsAre(3, 3, 0));
}

}  // namespace open_view_test
}  // namespace cohort::test
