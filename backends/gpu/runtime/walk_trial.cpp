#include <cohort/backends/gpu/runtime/walk_trial.hpp>

#include <cohort/backends/gpu/runtime/instance.hpp>
#include <cohort/core/base/error.hpp>
#include <cohort/core/md/walk_search.hpp>
#include <cohort/core/profile/profiler.hpp>
#include <cohort/core/timer.hpp>

#include <exception>
#include <mutex>
#include <thread>
#include <utility>

namespace cohort::detail {

/// For one kernel, label, device and class of extents. It has one trial under way at most.
struct WalkTrial::Search {
  struct Timing {
    Walk walk;
    vendor::Stream stream;
    int exceptions = std::uncaught_exceptions();
    SharedEvent begin = nullptr;
    SharedEvent end = nullptr;
  };

  WalkSearch search;
  std::optional<Timing> timing = std::nullopt;
  bool may_wait = true;
};

namespace {

using Search = WalkTrial::Search;
using Lock = std::unique_lock<std::mutex>;

/// An earlier kernel may itself be waiting for the host.
constexpr double longest_wait_seconds = 1;

/// Gives the search the time of its trial, if the GPU has run that. A loop with no fence would
/// queue all its launches before the first time was in, so a launch on the trial's own stream
/// waits.
void collect(Search& kept, vendor::Stream stream, Lock& lock) {
  if (!kept.timing || kept.timing->end == nullptr) return;
  const Search::Timing timing = *kept.timing;
  const bool waits = kept.may_wait && timing.stream == stream;
  lock.unlock();
  // On busy cores, a thread that yields leaves the GPU idle for milliseconds.
  const bool spins = vendor::may_spin(stream.device);
  const profile::Call wait(profile::Activity::wait, "the search for an MD range's order");
  const Stopwatch waited;
  std::optional<double> seconds;
  while (!(seconds = vendor::seconds_between(timing.begin.get(), timing.end.get())) && waits &&
         waited.seconds() < longest_wait_seconds) {
    if (!spins) std::this_thread::yield();
  }
  lock.lock();
  if (waits && !seconds) kept.may_wait = false;
  if (!seconds || !kept.timing || kept.timing->end != timing.end) return;
  kept.search.record(timing.walk, *seconds);
  kept.timing.reset();
}

}  // namespace

Walk WalkTrial::choose(const TunedKernel& which, const Axis* axes, int rank,
                       FunctionRef<Walk()> first) {
  if (!measures_walks) return first();
  auto* const instance = static_cast<GpuInstance*>(which.gpu_instance);
  // Times from two devices cannot be compared.
  const std::uint64_t key = walk_key(which, axes, rank) + gpu_id(instance);
  auto& searches = WalkSearches<Search>::get();
  Lock lock(searches.mutex);
  const auto found = searches.by_kernel.find(key);
  if (found == searches.by_kernel.end()) {
    // The first launch loads the kernel and fills the caches, so it is not timed.
    lock.unlock();  // It calls the program's copy constructor.
    const Walk walk = first();
    lock.lock();
    if (searches.has_room()) searches.by_kernel.emplace(key, Search{{walk, rank, gpu_walks_near}});
    return walk;
  }

  Search& kept = found->second;
  if (!kept.search.next()) return kept.search.best();
  const vendor::Stream stream = stream_of(instance);
  if (vendor::is_being_captured(stream)) return kept.search.best();
  Walk walk;
  vendor::outside_capture([&] {
    collect(kept, stream, lock);
    const std::optional<Walk> next = kept.timing ? std::nullopt : kept.search.next();
    walk = next.value_or(kept.search.best());
    if (!next) return;
    kept.timing = {.walk = walk, .stream = stream, .begin = event_in(stream)};
    running_ = &kept;
  });
  return walk;
}

void WalkTrial::finish() noexcept {
  const Lock lock(WalkSearches<Search>::get().mutex);
  std::optional<Search::Timing> timing = std::exchange(running_->timing, std::nullopt);
  if (!timing || std::uncaught_exceptions() > timing->exceptions) return;
  try {
    timing->end = event_in(timing->stream);
    running_->timing = std::move(timing);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a failed device fails the next call too
  }
}

}  // namespace cohort::detail
