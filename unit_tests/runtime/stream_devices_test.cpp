// Several GPUs in one process. Most need a machine with two, or an emulated one.
#include "runtime/stream_support.hpp"

#ifdef COHORT_ENABLE_GPU

#include <cohort/containers/partition_space.hpp>

namespace cohort::test {
namespace stream_devices_test {

using namespace stream_support;
using Memory = Space::memory_space;

int holder_of(const void* address) { return detail::vendor::locate(device_id(), address).device; }

TEST(StreamDevice, OneThatTheMachineLacksIsRefused) {
  EXPECT_THAT([] { Space::create(num_devices()); }, throws_error_with("there is no GPU"));
  EXPECT_THAT([] { Memory::on_device(-1); }, throws_error_with("there is no GPU -1"));
  EXPECT_EQ(Space::create(device_id()).device_id(), device_id());
  EXPECT_EQ(holder_of(View<unsigned*>("a", n).data()), device_id());
  EXPECT_EQ(holder_of(&n), -1);
}

TEST_F(StreamDevices, AViewIsOnTheDeviceOfItsInstanceOrMemorySpace) {
  const View<unsigned*, HostSpace> host("host", n);
  deep_copy(host, 4U);
  View<unsigned*> resized("resized", n);
  deep_copy(resized, 4U);
  resize(view_alloc(Memory::on_device(other)), resized, n / 2);
  for (const View<unsigned*>& view :
       {resized, View<unsigned*>(create_mirror_view_and_copy(Memory::on_device(other), host)),
        View<unsigned*>(create_mirror_view_and_copy(view_alloc(far, Memory()), host))}) {
    EXPECT_EQ(holder_of(view.data()), other);
    EXPECT_THAT(to_vector(view), Each(4U));
  }
  EXPECT_EQ(partition_space(far, 1, 1)[1].device_id(), other);
  EXPECT_THAT([&] { View<unsigned*>(view_alloc("both", Space(), Memory::on_device(other)), n); },
              throws_error_with("\"both\"", "memory space of GPU", "an instance of GPU"));
}

TEST_F(StreamDevices, EventsOfTwoDevicesCannotBeTimed) {
  EXPECT_THAT([&] { far.event().seconds_since(Space().event()); },
              throws_error_with("another clock"));
}

}  // namespace stream_devices_test
}  // namespace cohort::test

#endif
