// What the profiler has measured. Its size does not grow with the length of the run.
#pragma once

#include <cohort/core/plan/inputs.hpp>
#include <cohort/core/profile/profiler.hpp>

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace cohort::detail::profile {

/// A program may make up a label for each launch. Those beyond this many share a row.
inline constexpr std::size_t most_labels = 4096;
inline constexpr std::size_t most_label_bytes = 1024;
inline constexpr std::string_view further_labels = "(further labels)";

/// A launch as its policy sees it. A flat GPU kernel's teams are its blocks.
struct TeamSizes {
  std::int64_t league = 0;
  int threads = 0;
  int lanes = 1;
  int per_block = 1;
  std::size_t scratch[2] = {};
};

/// A launch as the GPU sees it.
struct GridSizes {
  /// Null for work that is not one kernel, such as a copy.
  const DeviceLimits* device = nullptr;
  std::int64_t blocks = 0;
  int threads = 0;
  int registers = 0;
  std::size_t shared_bytes = 0;
};

/// GPU operations that should take about the same time: one kernel in one shape, or copies of about
/// one size. Events cost a few microseconds, so only a random sample of short operations is timed.
class Series {
 public:
  /// The chance that the operation just counted should have of being timed. The run can afford to
  /// time `allowance` operations of each series for no better reason than to check on it.
  double chance(double allowance) const;
  /// Adds the time of an operation that had that chance. A doubtful time that is far longer than
  /// those before is left out of a sample, which would multiply it.
  void add(double seconds, double its_chance, bool is_doubtful = false);

  bool is_estimate() const { return timed_ < operations; }
  /// Of a usual operation. The first is often slower, so it stands only for itself.
  double mean() const { return weight_ > 0 ? weighted_seconds_ / weight_ : first_; }
  double seconds() const {
    return operations > 0 ? first_ + mean() * static_cast<double>(operations - 1) : 0;
  }

  std::uint64_t operations = 0;
  TeamSizes teams;
  GridSizes grid;

 private:
  std::uint64_t timed_ = 0;
  double first_ = 0;
  double last_ = 0;
  double weight_ = 0;
  double weighted_seconds_ = 0;
};

/// All calls of one kind with one label.
struct Row {
  /// The time of its GPU operations, or if it has none, of its calls.
  double seconds() const { return series.empty() ? host_seconds : gpu_seconds(); }
  double gpu_seconds() const;
  bool is_estimate() const;
  /// The series that took the most time, or null.
  const Series* main_series() const;
  Series& series_for(std::uint64_t key);

  Activity activity = Activity::host_kernel;
  std::string name;
  /// A kernel's pattern, or a copy's direction.
  const char* kind = "";
  /// A copy between the host's memory and the GPU's.
  bool is_transfer = false;
  std::uint64_t calls = 0;
  std::uint64_t bytes = 0;
  /// Without that of the calls within them, except for a region.
  double host_seconds = 0;
  /// A host kernel's longest call.
  double longest = 0;
  TeamSizes teams;
  std::map<std::uint64_t, Series> series;
};

struct MemoryUse {
  void add(std::int64_t bytes);

  std::int64_t now = 0;
  std::int64_t peak = 0;
  std::uint64_t allocations = 0;
};

inline const char* name_of_memory(MemoryKind kind) {
  return kind == MemoryKind::device    ? "GPU"
         : kind == MemoryKind::pinned  ? "pinned"
         : kind == MemoryKind::managed ? "shared"
                                       : "host";
}

struct SpaceUse {
  MemoryUse total;
  std::map<std::string, MemoryUse, std::less<>> by_label;
};

struct Records {
  /// The row for `key`. If it is new, `describe(row)` names it.
  template <class Describe>
  Row& row(Activity activity, std::uint64_t key, const Describe& describe) {
    auto& rows = rows_[static_cast<std::size_t>(activity)];
    if (const auto found = rows.find(key); found != rows.end()) return found->second;
    const bool has_room = rows.size() < most_labels;
    Row& added = rows[has_room ? key : 0];
    added.activity = activity;
    if (has_room) describe(added);
    added.name = has_room ? added.name.substr(0, most_label_bytes) : std::string(further_labels);
    return added;
  }

  void end_run(double seconds);

  /// The rows that have calls, with the longest time first.
  std::vector<const Row*> rows_of(std::initializer_list<Activity> activities) const;
  double gpu_seconds(Activity activity) const;
  /// What a time on the GPU is a share of: the run, or the sum of those times if that is more.
  double gpu_whole_seconds() const;
  /// The part of the run that the main thread spent outside the library.
  double program_seconds() const;

  /// From initialize to the last call that was timed, and in the end to finalize.
  double run_seconds = 0;
  /// For each activity: on the thread that called initialize, and on all others.
  double main_seconds[activity_count] = {};
  double other_seconds[activity_count] = {};
  std::map<MemoryKind, SpaceUse> memory;
  std::uint64_t series_count = 0;

 private:
  std::unordered_map<std::uint64_t, Row> rows_[activity_count];
};

}  // namespace cohort::detail::profile
