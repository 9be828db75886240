// Which side of a DualView holds what, through syncs, mistakes and changes of shape.
#include <Kokkos_DualView.hpp>

#include "support.hpp"

namespace cohort::test {
namespace dual_view_test {

using Dual = DualView<int*>;
using testing::ElementsAre;

Dual on_host(const std::vector<int>& values) {
  Dual dual("dual", values.size());
  std::copy(values.begin(), values.end(), dual.h_view.data());
  dual.modify<HostSpace>();
  return dual;
}

TEST(DualView, SyncBringsEachSideUpToDateForAllCopies) {
  Dual dual = on_host({1, 2, 3});
  const DualView<const int*> reader = dual;
  EXPECT_EQ(reader.need_sync_device(), on_gpu);
  EXPECT_FALSE(reader.need_sync_host());
  dual.sync<Space>();
  EXPECT_FALSE(reader.need_sync<Space>());
  EXPECT_THAT(to_vector(reader.view<Space>()), ElementsAre(1, 2, 3));
  deep_copy(dual.view_device(), 0);
  dual.modify_device();
  dual.sync_host(Space());
  Space().fence();
  EXPECT_THAT(to_vector(dual.view_host()), ElementsAre(0, 0, 0));
}

TEST(DualView, CopyingIntoAPartKeepsTheChangesOfTheRest) {
  if (!on_gpu) GTEST_SKIP() << "both sides are one View";
  Dual whole = on_host({1, 2, 3});
  const Dual other("other", 2);
  EXPECT_THAT([&] { deep_copy(subview(whole, pair(0, 2)), other); }, throws_error_with("\"dual\""));
  whole.sync_device();
  EXPECT_THAT(to_vector(whole.d_view), testing::ElementsAre(1, 2, 3));
}

TEST(DualView, ACopyThatKeepsTheOldArraysDoesNotShareTheNewState) {
  Dual resized = on_host({5, 6});
  resized.sync_device();
  Dual old = resized;
  resized.resize(4);
  old.sync_host();
  resized.sync_host();
  EXPECT_THAT(to_vector(resized.h_view), testing::ElementsAre(5, 6, 0, 0));
}

TEST(DualView, ModifyingBothSidesIsRefusedAndLosesNothing) {
  if (!on_gpu) GTEST_SKIP() << "both sides are one View";
  Dual dual = on_host({1, 2});
  EXPECT_THAT([&] { dual.modify_device(); }, throws_error_with("\"dual\"", "sync_device()"));
  dual.sync_host();
  EXPECT_THAT([&] { DualView<const int*>(dual).sync_device(); }, throws_error_with("const"));
  dual.sync_device();
  EXPECT_THAT(to_vector(dual.d_view), ElementsAre(1, 2));
}

TEST(DualView, ResizeKeepsTheNewerSideAndReallocNeither) {
  Dual dual = on_host({1, 2, 3});
  Kokkos::resize(dual, 4);
  dual.sync_device();
  EXPECT_THAT(to_vector(dual.d_view), ElementsAre(1, 2, 3, 0));
  Kokkos::resize(WithoutInitializing, dual, 2);
  dual.sync_host();
  EXPECT_THAT([&] { dual.resize(-1); }, throws_error_with("negative"));
  EXPECT_THAT(to_vector(dual.h_view), ElementsAre(1, 2));
  for (const int size : {2, 3}) {
    Kokkos::realloc(dual, size);
    EXPECT_EQ(to_vector(dual.h_view), std::vector<int>(size));
    EXPECT_EQ(to_vector(dual.d_view), std::vector<int>(size));
  }
}

TEST(DualView, CopiesAndPartsFollowTheNewerSide) {
  const Dual from = on_host({1, 2, 3});
  Dual to("to", 3);
  Kokkos::deep_copy(to, from);
  auto part = Kokkos::subview(to, pair(1, 3));
  part.sync_device();
  EXPECT_THAT(to_vector(part.d_view), ElementsAre(2, 3));
  EXPECT_THAT([&] { deep_copy(Dual("short", 2), from); }, throws_error_with("(2)", "(3)"));
  EXPECT_THAT([&] { Dual(to.d_view, Dual::t_host("short", 2)); }, throws_error_with("(2)", "(3)"));
}

TEST(DualView, InSharedMemoryBothSidesAreOneView) {
  DualView<int*, SharedSpace> dual("shared", 2);
  EXPECT_EQ(dual.h_view.data(), dual.d_view.data());
  deep_copy(Space(), dual.d_view, -1);
  dual.modify_device();
  dual.sync_host();
  EXPECT_EQ(dual.h_view(1), -1);
}

TEST(DualView, WithoutArraysHasNoNewerSide) {
  Dual dual;
  dual.modify_host();
  dual.modify_device();
  EXPECT_FALSE(dual.need_sync_host() || dual.need_sync_device());
}

TEST(DualView, ResizeOnAnInstanceLeavesThatSideCurrent) {
  Dual dual = on_host({1, 2});
  dual.resize(view_alloc(Space()), 3);
  EXPECT_THAT(to_vector(dual.d_view), ElementsAre(1, 2, 0));
  dual.resize(view_alloc(DefaultHostExecutionSpace()), 4);
  EXPECT_THAT(to_vector(dual.h_view), ElementsAre(1, 2, 0, 0));
  EXPECT_EQ(dual.need_sync_device(), on_gpu);
}

TEST(DualView, OfConstHasAHostSideThatCanBeWritten) {
  Dual dual = on_host({1, 2});
  const DualView<const int*> reader = dual;
  reader.view_host()(1) = 5;
  dual.sync_device();
  EXPECT_THAT(to_vector(reader.view_device()), ElementsAre(1, 5));
  EXPECT_EQ(DualView<const int*>("own", 2).view_host()(1), 0);
  EXPECT_EQ(Dual::get_device_side<HostSpace>(), on_gpu ? 0 : -1);
}

}  // namespace dual_view_test
}  // namespace cohort::test
