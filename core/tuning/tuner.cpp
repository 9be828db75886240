#include <cohort/core/tuning/tuner.hpp>

#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/graph/recording.hpp>
#include <cohort/core/runtime/runtime.hpp>
#include <cohort/core/timer.hpp>
#include <cohort/core/tuning/shape_search.hpp>
#include <cohort/core/tuning/tuning_file.hpp>

#include <cinttypes>
#include <exception>
#include <limits>
#include <list>
#include <memory>
#include <mutex>
#include <tuple>

namespace cohort::detail {

constinit bool tunes_everything = false;
constinit bool measures_walks = true;

struct KernelRecord;

struct Trial::Timing {
  KernelRecord* record;
  LaunchShape shape;
  double items;
  bool on_gpu;
  void* gpu_instance;
  int exceptions = std::uncaught_exceptions();
  /// Events in a GPU's stream.
  std::shared_ptr<void> begin = nullptr;
  std::shared_ptr<void> end = nullptr;
  Stopwatch timer{};
};

using Timing = Trial::Timing;

/// The search for one kernel, label and size class.
struct KernelRecord {
  ShapeSearch search;
  /// The entry to write at finalize, unless the file already has one for this build.
  std::optional<TuningEntries::value_type> to_save = std::nullopt;
  /// Trials whose GPU events have not been read, oldest first.
  std::list<Timing> on_the_gpu = {};

  /// Passes the times of finished GPU trials to the search. It does not wait.
  void collect() {
    for (; !on_the_gpu.empty(); on_the_gpu.pop_front()) {
      const Timing& timing = on_the_gpu.front();
      const auto seconds = gpu_runtime()->seconds_between(timing.begin.get(), timing.end.get());
      if (!seconds) return;
      search.end_trial(timing.shape, *seconds / timing.items);
    }
  }
};

namespace {

/// Bounds the memory of a program that makes up a label for each launch.
constexpr std::size_t most_records = 10'000;

class Tuner {
 public:
  void open(const std::filesystem::path& path) {
    path_ = path;
    if (path.empty()) return;
    TuningFile file = read_tuning_file(path);
    known_ = std::move(file.entries);
    if (!file.fault.empty()) {
      warn(file.fault +
           ". It is left as it is, and no result is read or saved until it is mended or removed.");
    }
  }

  std::optional<LaunchShape> next_shape(const Tunable& launch, Timing*& running) {
    const std::lock_guard lock(mutex_);
    KernelRecord* const record = record_for(launch);
    if (record == nullptr) return std::nullopt;
    if (is_recording()) return record->search.best();  // Nothing runs that could be timed.
    record->collect();
    const std::optional<LaunchShape> shape = record->search.begin_trial();
    if (!shape) return record->search.best();
    Timing timing{record, *shape, static_cast<double>(launch.items), launch.device.is_gpu,
                  launch.which.gpu_instance};
    if (timing.on_gpu) timing.begin = gpu_runtime()->record_event(timing.gpu_instance);
    running = new Timing(timing);
    return shape;
  }

  void end_trial(Timing& timing) {
    const double seconds = timing.timer.seconds();
    const std::lock_guard lock(mutex_);
    if (std::uncaught_exceptions() > timing.exceptions) {
      timing.record->search.end_trial(timing.shape, std::numeric_limits<double>::infinity());
    } else if (!timing.on_gpu) {
      timing.record->search.end_trial(timing.shape, seconds / timing.items);
    } else {
      timing.end = gpu_runtime()->record_event(timing.gpu_instance);
      timing.record->on_the_gpu.push_back(timing);
    }
  }

  void close() {
    const std::lock_guard lock(mutex_);
    TuningEntries found;
    for (auto& [key, record] : records_) {
      record.collect();
      if (record.to_save) found.insert(*record.to_save).first->second.shape = record.search.best();
    }
    records_.clear();
    if (!found.empty()) add_to_tuning_file(path_, found);
  }

 private:
  void warn(const std::string& fault) {
    if (std::exchange(has_warned_, true)) return;
    std::fprintf(stderr, "cohort: the tuning file \"%s\" %s\n", path_.c_str(), fault.c_str());
  }

  KernelRecord* record_for(const Tunable& launch) {
    Digest digest = launch.request;
    digest.add(launch.which.label).add(size_class(launch.items)).add(launch.device.is_gpu);
    const auto key = std::tuple(reinterpret_cast<std::uintptr_t>(launch.which.functor),
                                reinterpret_cast<std::uintptr_t>(launch.which.tag),
                                Digest(digest).add(launch.device.threads_per_block).value());
    if (const auto found = records_.find(key); found != records_.end()) return &found->second;
    if (records_.size() == most_records) return nullptr;
    return &records_.emplace(key, new_record(launch, digest)).first->second;
  }

  KernelRecord new_record(const Tunable& launch, Digest digest) {
    const std::vector<LaunchShape> shapes = launch.shapes();
    if (path_.empty() || shapes.size() == 1) return {ShapeSearch(shapes)};

    const Binary& binary = binary_holding(reinterpret_cast<const void*>(launch.which.functor));
    if (binary.name.empty()) return {ShapeSearch(shapes)};  // Its build cannot be told from others.
    for (const char* const name : {launch.which.functor(), launch.which.tag()}) {
      digest.add(name != nullptr ? name : "");
    }
    const std::pair key(digest.add(binary.name).value(), device_digest(launch.device));
    const auto entry = known_.find(key);
    if (entry != known_.end() && entry->second.build == binary.build) {
      return {ShapeSearch({entry->second.shape})};
    }
    const auto same_kernel = known_.lower_bound({key.first, 0});
    if (same_kernel != known_.end() && same_kernel->first.first == key.first) {
      warn(format_text("is stale: its results are for another %s. They are ignored.",
                       entry != known_.end() ? "build" : "device or thread count"));
    }
    const std::string note =
        in_quotes(launch.which.label) + format_text(" of %" PRIu64, launch.items);
    return {ShapeSearch(shapes), {{key, {binary.build, shapes[0], note}}}};
  }

  std::mutex mutex_;
  std::filesystem::path path_;
  TuningEntries known_;
  bool has_warned_ = false;
  std::map<std::tuple<std::uintptr_t, std::uintptr_t, std::uint64_t>, KernelRecord> records_;
};

Tuner& tuner() {
  static Tuner& kept = *new Tuner;  // Never destroyed, since static objects may finalize.
  return kept;
}

}  // namespace

std::optional<LaunchShape> next_shape(const Tunable& launch, Timing*& running) {
  return tuner().next_shape(launch, running);
}

void Trial::finish() noexcept {
  const std::unique_ptr<Timing> timing(running_);
  try {
    tuner().end_trial(*timing);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a failed device fails the next call too
  }
}

void start_tuning(bool everything, bool walks, std::string_view file) {
  const std::filesystem::path path = file.empty() ? "" : resolve_tuning_path(file);
  tunes_everything = everything;
  measures_walks = walks;
  tuner().open(path);
}

void stop_tuning() noexcept {
  try {
    tuner().close();
  } catch (const Error& error) {
    // The program's own results are sound, so it goes on.
    std::fprintf(stderr, "%s\n", error.what());
  }
}

}  // namespace cohort::detail
