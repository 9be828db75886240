// Steps that make a temporary View, and steps that alternate between two instances.
#include "../bench.hpp"

namespace bench {
namespace stream_cases {

void add_one(const Space& instance, const Vector& to, const Vector& from) {
  cohort::parallel_for(
      label(), cohort::RangePolicy<>(instance, 0, to.size()),
      COHORT_LAMBDA(int i) { to(i) = from(i) + 1; });
}

template <bool Ordered>
Result temporary(const Size& size) {
  const auto x = random_view<Vector>("x", size[0]);
  const Vector y("y", size[0]);
  const Space instance = Space::create();
  instance.set_stream_ordered_memory(Ordered);
  const double seconds = time_calls([&] {
    const Vector between(cohort::view_alloc(instance, cohort::WithoutInitializing, "t"), size[0]);
    add_one(instance, between, x);
    add_one(instance, y, between);
  });
  return {seconds, checksum(y)};
}

template <bool WithEvents>
Result two_instances(const Size& size) {
  const auto x = random_view<Vector>("x", size[0]);
  const Vector between("between", size[0]);
  const Vector y("y", size[0]);
  const Space first = Space::create();
  const Space second = Space::create();
  const double seconds = time_calls([&] {
    add_one(first, between, x);
    WithEvents ? second.wait(first.event()) : first.fence();
    add_one(second, y, between);
    WithEvents ? first.wait(second.event()) : second.fence();
  });
  return {seconds, checksum(y)};
}

const std::vector<Input> lengths{launch({1000}), memory({large(1 << 22)})};
const Group cases("Streams", {{"temporary", temporary<false>, lengths},
                              {"temporary.stream_ordered", temporary<true>, lengths},
                              {"two_instances", two_instances<false>, {launch({1000})}},
                              {"two_instances.events", two_instances<true>, {launch({1000})}}});

}  // namespace stream_cases
}  // namespace bench
