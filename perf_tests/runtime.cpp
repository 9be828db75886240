// Fences, and what the Tools interface adds to a launch. The input sizes are those of a short loop.
#include "bench.hpp"

#ifdef BENCH_DIRECT
#include <cohort/core/tools/callbacks.hpp>
#include <cohort/core/tools/events.hpp>
#endif

#include <cstdint>

namespace bench {
namespace runtime_cases {

#ifdef BENCH_DIRECT
namespace Tools = cohort::kokkos_tools;
namespace Callbacks = Tools::experimental;
#else
namespace Tools = Kokkos::Tools;
namespace Callbacks = Tools::Experimental;
#endif

void write_indices(const Vector& x) {
  Kokkos::parallel_for(label(), x.size(), KOKKOS_LAMBDA(int i) { x(i) = static_cast<Real>(i); });
}

Result launch_and_fences(const Size& size) {
  const Vector x("x", size[0]);
  const double seconds = time_calls([&] {
    write_indices(x);
    Space().fence("instance");
    Kokkos::fence("all");
  });
  return {seconds, checksum(x)};
}

/// An instrumented program, with nothing listening.
Result launch_in_a_region(const Size& size) {
  const Vector x("x", size[0]);
  const double seconds = time_calls([&] {
    Tools::pushRegion(label());
    write_indices(x);
    Tools::markEvent(label());
    Tools::popRegion();
  });
  return {seconds, checksum(x)};
}

Result launch_with_callbacks(const Size& size) {
  const auto before = Callbacks::get_callbacks();
  Callbacks::set_begin_parallel_for_callback(
      [](const char* /*name*/, std::uint32_t /*device*/, std::uint64_t* id) { *id = 0; });
  Callbacks::set_end_parallel_for_callback([](std::uint64_t /*id*/) {});
  const Result result = launch_in_a_region(size);
  Callbacks::set_callbacks(before);
  return result;
}

const Group cases("Runtime", {{"launch_and_fences", launch_and_fences, {launch({100})}},
                              {"launch_in_a_region", launch_in_a_region, {launch({100})}},
                              {"launch_with_callbacks", launch_with_callbacks, {launch({100})}}});

}  // namespace runtime_cases
}  // namespace bench
