// What the tests of events and of several devices share.
#pragma once

#include "runtime/stream_model.hpp"

namespace cohort::test::stream_support {

using stream_model::StepKernel;
using testing::Each;

inline constexpr int n = 300;

/// What `to` holds after an update of zeros from `value`.
inline unsigned updated(unsigned value) { return mix(0, value); }

inline void update(const Space& on, const View<unsigned*>& to, const View<unsigned*>& from) {
  parallel_for(RangePolicy<>(on, 0, n), StepKernel{to, from, 0});
}

inline View<unsigned*> made_on(const Space& on) {
  return View<unsigned*>(view_alloc(on, "made"), n);
}

inline Space with_ordered_memory() {
  const Space space = Space::create();
  space.set_stream_ordered_memory();
  return space;
}

#ifdef COHORT_ENABLE_GPU

class StreamDevices : public testing::Test {
 protected:
  void SetUp() override {
    if (num_devices() < 2) GTEST_SKIP() << "It needs two GPUs.";
    far = Space::create(other);
  }

  const int other = (device_id() + 1) % num_devices();
  Space far;
};

#endif

}  // namespace cohort::test::stream_support
