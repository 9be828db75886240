#include <cohort/backends/gpu/graph/loop_body.hpp>

#include <cohort/core/base/arithmetic.hpp>

#include <cstring>

namespace cohort::detail {
namespace {

// A loop's last pass skips half of its kernels on average, at about 0.7 us each. With these limits
// that costs about as much as three passes of the vendor's loop.
constexpr std::size_t most_unrolled_kernels = 40;
constexpr std::size_t most_copies = 10;
/// A larger grid takes longer to skip, and runs long enough for the loop not to matter.
constexpr unsigned most_skipped_blocks = 1024;

std::vector<char> bytes_at(const void* object, std::size_t count) {
  const auto* const first = static_cast<const char*>(object);
  return {first, first + count};
}

}  // namespace

void LoopBody::add(const LaunchRequest& request, const void* functor) {
  const bool fits_twice = 2 * (launches_.size() + 2) <= most_unrolled_kernels;
  if (request.kernel_bytes == 0 || request.call.grid.x > most_skipped_blocks || !fits_twice) return;
  const auto offset = reinterpret_cast<const char*>(&request.memory->runs) -
                      static_cast<const char*>(request.kernel_object);
  launches_.push_back({request.call, std::string(request.call.label),
                       bytes_at(functor, request.first_argument_bytes),
                       bytes_at(request.kernel_object, request.kernel_bytes),
                       static_cast<std::size_t>(offset)});
}

void LoopBody::unroll(vendor::Stream stream, const vendor::KernelCall& test, const int* again,
                      LoopTest<> state) const {
  const std::size_t copies = smaller(most_copies, most_unrolled_kernels / (launches_.size() + 1));
  for (std::size_t copy = 0; copy < copies; ++copy) {
    state.may_have_ended = copy > 0;
    for (Launch launch : launches_) {
      // They cannot read the flag itself, which one of them may clear while the others are to run.
      const int* const runs = state.may_have_ended ? state.goes_on : nullptr;
      std::memcpy(&launch.kernel_object[launch.runs_offset], static_cast<const void*>(&runs),
                  sizeof(runs));
      launch.call.label = launch.label;
      void* arguments[] = {launch.functor.data(), launch.kernel_object.data()};
      vendor::launch(stream, launch.call, arguments);
    }
    launch_loop_test(stream, test, again, state);
  }
}

void launch_loop_test(vendor::Stream stream, const vendor::KernelCall& test, const int* again,
                      LoopTest<> state) {
  void* arguments[] = {static_cast<void*>(&again), &state};
  vendor::launch(stream, test, arguments);
}

}  // namespace cohort::detail
