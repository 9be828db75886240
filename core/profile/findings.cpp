// Reads the records for what would most shorten the run.
#include <cohort/core/profile/report.hpp>

#include <cohort/core/base/error.hpp>
#include <cohort/core/plan/occupancy.hpp>
#include <cohort/core/profile/text.hpp>

#include <algorithm>

namespace cohort::detail::profile {
namespace {

/// The share of the run that makes a cost worth a finding.
constexpr double large_share = 0.2;
/// The share of all kernels' time that makes one kernel worth a look.
constexpr double large_kernel_share = 0.05;
/// A kernel shorter than this costs about as much to start as to run.
constexpr double short_gpu_kernel_seconds = 20e-6;
constexpr double short_host_kernel_seconds = 5e-6;
/// Fewer calls than this are a program's start, whose costs are paid once.
constexpr std::uint64_t many_calls = 100;

class Findings {
 public:
  explicit Findings(const Records& records)
      : records_(records),
        gpu_kernels_(records.gpu_seconds(Activity::launch)),
        gpu_idle_(records.run_seconds - gpu_kernels_ - records.gpu_seconds(Activity::copy)) {}

  void check_gpu_launches() {
    const Total brief = total_of(Activity::launch, [](const Row& row) {
      return row.calls >= many_calls &&
             row.seconds() < short_gpu_kernel_seconds * static_cast<double>(row.calls);
    });
    // A host that is far ahead of the GPU also spends its time in launches, waiting for room.
    const double long_kernels = gpu_kernels_ - brief.seconds;
    const double cost =
        std::min(std::max(brief.host_seconds, brief.seconds), records_.run_seconds - long_kernels);
    if (!is_large(cost)) return;
    add(cost, "The run is bound by launches: " + std::to_string(brief.calls) +
                  " kernels of under " + time_text(short_gpu_kernel_seconds) + " take " +
                  share(cost) + " of it. " + most_of(brief) +
                  " Fuse kernels, or record them once and replay them.");
  }

  void check_transfers() {
    const Total all = total_of(Activity::copy, [](const Row& row) { return row.is_transfer; });
    if (!is_large(all.seconds)) return;
    // Below this size a copy's time is its latency.
    constexpr std::uint64_t small_copy_bytes = 64 << 10;
    add(all.seconds,
        "The run is bound by transfers: " + std::to_string(all.calls) + " copies of " +
            bytes_text(static_cast<double>(all.bytes)) + " in all between host and GPU take " +
            share_text(all.seconds, records_.gpu_whole_seconds()) + " of it. " + most_of(all) +
            (all.bytes / all.calls < small_copy_bytes
                 ? " Keep the data on the GPU, or copy it in fewer, larger pieces."
                 : " Keep the data on the GPU, or overlap copies of pinned memory with kernels."));
  }

  void check_waits() {
    // The GPU idles for about this long after each wait, until the next launch reaches it.
    constexpr double restart_seconds = 5e-6;
    const Total brief = total_of(Activity::wait, [](const Row& row) {
      return row.calls >= many_calls &&
             row.seconds() > restart_seconds / 2 * static_cast<double>(row.calls);
    });
    const double cost = std::min(gpu_idle_, restart_seconds * static_cast<double>(brief.calls));
    if (!is_large(2 * cost)) return;
    add(cost, "The host waits for the GPU " + std::to_string(brief.calls) +
                  " times, and the GPU idles after each wait. " + most_of(brief) +
                  " Reduce into a View on the GPU, and drop fences that are not needed.");
  }

  void check_host_code(bool has_gpu) {
    const double own = records_.program_seconds();
    const double cost = has_gpu ? std::min(own + on_main(Activity::host_kernel), gpu_idle_) : own;
    if (!is_large(cost / 2)) return;
    add(cost, (has_gpu ? "The GPU idles for " + share(cost) + " of the run while the host computes."
                       : "The run spends " + share(cost) + " of its time outside kernels.") +
                  " Put regions around that code to find it.");
  }

  void check_allocations() {
    const Total all = total_of(Activity::memory, [](const Row&) { return true; });
    if (all.calls < many_calls || !is_large(2 * all.seconds)) return;
    add(all.seconds, "Allocating and freeing take " + share(all.seconds) + " of the run, in " +
                         std::to_string(all.calls) + " calls. Make Views once, outside the loop.");
  }

  void check_host_launches() {
    const Total brief = total_of(Activity::host_kernel, [](const Row& row) {
      return row.calls >= many_calls && (row.teams.threads > 1 || row.teams.league > 1) &&
             row.seconds() < short_host_kernel_seconds * static_cast<double>(row.calls);
    });
    if (!is_large(brief.seconds)) return;
    add(brief.seconds, "The run is bound by launches: " + std::to_string(brief.calls) +
                           " host kernels of under " + time_text(short_host_kernel_seconds) +
                           " take " + share(brief.seconds) + " of it. " + most_of(brief) +
                           " Fuse kernels, or run the smallest on Serial.");
  }

  void check_gpu_kernels() {
    for (const Row* const row : records_.rows_of({Activity::launch})) {
      const Series* const series = row->main_series();
      if (series == nullptr || series->grid.device == nullptr ||
          series->mean() < short_gpu_kernel_seconds ||
          series->seconds() < large_kernel_share * gpu_kernels_) {
        continue;
      }
      check_shape("\"" + printable(row->name) + "\"", *series);
    }
  }

  std::vector<std::string> most_important() {
    constexpr std::size_t most = 5;
    std::vector<std::string> texts;
    for (auto& [seconds, text] : by_stake_) {
      if (texts.size() < most) texts.push_back(std::move(text));
    }
    return texts;
  }

 private:
  struct Total {
    std::uint64_t calls = 0;
    std::uint64_t bytes = 0;
    double seconds = 0;
    double host_seconds = 0;
    const Row* longest = nullptr;
  };

  template <class Counts>
  Total total_of(Activity activity, const Counts& counts) const {
    Total total;
    for (const Row* const row : records_.rows_of({activity})) {
      if (!counts(*row)) continue;
      total.calls += row->calls;
      total.bytes += row->bytes;
      total.seconds += row->seconds();
      total.host_seconds += row->host_seconds;
      if (total.longest == nullptr) total.longest = row;
    }
    return total;
  }

  static std::string most_of(const Total& total) {
    const Activity activity = total.longest->activity;
    const std::string name = printable(total.longest->name);
    return "The costliest is " +
           (activity == Activity::copy   ? "the copy " + name
            : activity == Activity::wait ? "the wait (" + name + ")"
                                         : '"' + name + '"') +
           ".";
  }

  void check_shape(const std::string& name, const Series& series) {
    const GridSizes& grid = series.grid;
    const DeviceLimits& device = *grid.device;
    if (2 * grid.blocks <= device.multiprocessors) {
      return add(series.seconds(),
                 format_text("%s has work for only %d of the GPU's %d multiprocessors. Give it "
                             "more teams or iterations, or run other instances beside it.",
                             name.c_str(), static_cast<int>(grid.blocks), device.multiprocessors));
    }
    const auto resident = [&](int registers, std::size_t bytes) {
      return occupancy(grid.threads, bytes, registers, device).blocks;
    };
    const int now = resident(grid.registers, grid.shared_bytes);
    // More room is of no use to a grid that is all resident, unless it was cut to fit.
    if (grid.blocks < std::int64_t{now} * device.multiprocessors) return;
    const auto add_if_better = [&](int then, const std::string& change) {
      constexpr double least_gain = 1.3;
      if (then < least_gain * now) return false;
      add(series.seconds() * (then - now) / then,
          format_text("%s would have %d resident teams in place of %d with %s.", name.c_str(),
                      then * series.teams.per_block, now * series.teams.per_block, change.c_str()));
      return true;
    };
    // Up to an eighth can often be saved without another algorithm.
    for (int fewer = 1; fewer <= grid.registers / 8; ++fewer) {
      const int then = resident(grid.registers - fewer, grid.shared_bytes);
      if (add_if_better(then,
                        format_text("%d registers in place of %d. LaunchBounds<%d, %d> asks "
                                    "the compiler for that",
                                    grid.registers - fewer, grid.registers, grid.threads, then))) {
        return;
      }
    }
    for (std::size_t fewer = 1; fewer <= series.teams.scratch[0] / 8; ++fewer) {
      const int then = resident(grid.registers, grid.shared_bytes - fewer * series.teams.per_block);
      if (then > now &&
          add_if_better(then, format_text("%zu bytes less of its %zu bytes of scratch", fewer,
                                          series.teams.scratch[0]))) {
        return;
      }
    }
  }

  double on_main(Activity activity) const {
    return records_.main_seconds[static_cast<std::size_t>(activity)];
  }
  bool is_large(double seconds) const { return seconds > large_share * records_.run_seconds; }
  std::string share(double seconds) const { return share_text(seconds, records_.run_seconds); }
  void add(double seconds_at_stake, std::string text) {
    by_stake_.emplace(seconds_at_stake, std::move(text));
  }

  const Records& records_;
  double gpu_kernels_;
  double gpu_idle_;
  std::multimap<double, std::string, std::greater<>> by_stake_;
};

}  // namespace

std::vector<std::string> findings(const Records& records, bool has_gpu) {
  Findings found(records);
  if (has_gpu) {
    found.check_gpu_launches();
    found.check_transfers();
    found.check_waits();
    found.check_gpu_kernels();
  }
  found.check_host_launches();
  found.check_host_code(has_gpu);
  found.check_allocations();
  return found.most_important();
}

}  // namespace cohort::detail::profile
