#include <cohort/backends/host/md/host_walk_trial.hpp>

#include <cohort/core/graph/recording.hpp>
#include <cohort/core/md/walk_search.hpp>
#include <cohort/core/timer.hpp>

#include <algorithm>
#include <exception>

namespace cohort::detail {
namespace {

/// Strips take several times as long as rows where rows suit the data, so they are tried only if a
/// thread spends this long on each point of each large View. Streaming from memory takes less.
constexpr double suspect_seconds_per_element = 2.5e-9;
/// Launches on shared cores differ by this share for no reason.
constexpr double host_timing_noise = 0.1;
constexpr int narrowest_strip = 8;
constexpr int widest_strip = 128;

std::vector<Walk> only_rows(Walk /*best*/, int /*rank*/) { return {Walk{}}; }

std::vector<Walk> rows_and_strips(Walk best, int rank) {
  std::vector<Walk> walks;
  if (best.width > narrowest_strip) walks.push_back(strips_along(best.along, best.width / 2));
  if (best.width > 1 && best.width < widest_strip) {
    walks.push_back(strips_along(best.along, best.width * 2));
  }
  for (int axis = rank - 1; axis > 0; --axis) {
    if (axis != best.along) walks.push_back(strips_along(axis));
    // Rows a power of two apart compete for one set of a cache. Then all wider strips are alike.
    walks.push_back(strips_along(axis, narrowest_strip));
  }
  walks.emplace_back();
  return walks;
}

}  // namespace

/// It has one trial under way at most.
struct HostWalkTrial::Search {
  struct Timing {
    Walk walk;
    int exceptions = std::uncaught_exceptions();
    Stopwatch watch{};
  };

  Walk first;
  int rank;
  /// A first walk that takes longer than this may be against the data.
  double suspect_seconds;
  /// The first launch also touches new pages, so the search begins with the second.
  std::optional<double> first_seconds = std::nullopt;
  std::optional<WalkSearch> search = std::nullopt;
  std::optional<Timing> timing = std::nullopt;

  void record(Walk walk, double seconds) {
    if (!first_seconds) {
      first_seconds = seconds;
      return;
    }
    if (!search) {
      seconds = std::min(seconds, *first_seconds);
      search.emplace(first, rank, seconds > suspect_seconds ? rows_and_strips : only_rows,
                     host_timing_noise);
    }
    search->record(walk, seconds);
  }
};

Walk HostWalkTrial::choose(const TunedKernel& which, const Launch& launch,
                           FunctionRef<ViewOrder()> views) {
  if (!measures_walks) return first_host_walk(launch.rank, launch.is_tiled, views());
  const std::uint64_t key = 2 * walk_key(which, launch.axes, launch.rank) + launch.is_tiled;
  auto& searches = WalkSearches<Search>::get();
  std::unique_lock lock(searches.mutex);
  auto found = searches.by_kernel.find(key);
  if (found == searches.by_kernel.end()) {
    lock.unlock();  // It calls the program's copy constructor.
    const ViewOrder order = views();
    const Walk first = first_host_walk(launch.rank, launch.is_tiled, order);
    lock.lock();
    if (!searches.has_room()) return first;
    auto elements = static_cast<double>(larger(order.large_views, 1)) / launch.threads;
    for (int d = 0; d < launch.rank; ++d) elements *= static_cast<double>(launch.axes[d].extent);
    const double suspect = order.is_opposed ? 0 : elements * suspect_seconds_per_element;
    found = searches.by_kernel.emplace(key, Search{first, launch.rank, suspect}).first;
  }

  Search& kept = found->second;
  const Walk best = kept.search ? kept.search->best() : kept.first;
  const std::optional<Walk> next = kept.search ? kept.search->next() : kept.first;
  if (!next || kept.timing || is_recording()) return best;
  kept.timing = Search::Timing{*next};
  running_ = &kept;
  return *next;
}

void HostWalkTrial::finish() noexcept {
  const std::lock_guard lock(WalkSearches<Search>::get().mutex);
  const std::optional<Search::Timing> timing = std::exchange(running_->timing, std::nullopt);
  if (timing && std::uncaught_exceptions() == timing->exceptions) {
    running_->record(timing->walk, timing->watch.seconds());
  }
}

}  // namespace cohort::detail
