#include <cohort/core/tuning/tuning.hpp>

#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/runtime/runtime.hpp>
#include <cohort/core/timer.hpp>
#include <cohort/core/tuning/shape_search.hpp>
#include <cohort/core/tuning/tuning_file.hpp>
#include <cohort/core/tuning/tuning_key.hpp>

#include <algorithm>
#include <cinttypes>
#include <exception>
#include <limits>
#include <list>
#include <memory>
#include <mutex>
#include <tuple>

namespace cohort::detail {

constinit bool tunes_everything = false;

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
  Timer timer{};
};

using Timing = Trial::Timing;

struct KernelRecord {
  ShapeSearch search;
  /// What the file is to get, if it has nothing yet.
  std::optional<TuningEntries::value_type> to_save = std::nullopt;
  /// Oldest first.
  std::list<Timing> on_the_gpu = {};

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

/// A launch as the tuner sees it.
struct Tunable {
  const TunedKernel& which;
  const DeviceLimits& device;
  std::uint64_t items;
  /// All else that could move the best shape.
  Digest request;
  FunctionRef<std::vector<LaunchShape>()> shapes;
};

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

  /// Starts `running` if this launch is a trial.
  std::optional<LaunchShape> next_shape(const Tunable& launch, Timing*& running) {
    const std::lock_guard lock(mutex_);
    KernelRecord* const record = record_for(launch);
    if (record == nullptr) return std::nullopt;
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

Digest digest_of(const KernelFacts& kernel) {
  return Digest()
      .add(kernel.launch_bound)
      .add(kernel.value_bytes)
      .add(size_class(kernel.array_bytes));
}

}  // namespace

void resolve_auto(TeamRequest& request, const char* functor, bool on_gpu) {
  // A host's AUTO is 1, and so is its recommended size, unless something more is asked for.
  const bool may_vary = on_gpu || request.work_hint > 0 || tunes_everything;
  if (request.auto_team_size && !request.tunes_team_size && may_vary) {
    request.recommended = recommendations_for(functor);
    request.tunes_team_size = tunes_everything && request.recommended.smallest == 0;
  }
  if (request.auto_vector_length && tunes_everything) request.tunes_vector_length = true;
  // Code outside vector loops runs once for each lane, and Kokkos's AUTO gives one.
  if (!request.tunes_vector_length && request.work_hint == 0) request.auto_vector_length = false;
  request.is_relaxed =
      request.work_hint > 0 || request.tunes_team_size || request.tunes_vector_length;
}

LaunchPlan Trial::plan_teams(const TunedKernel& which, const TeamRequest& request,
                             const KernelFacts& kernel, const DeviceLimits& device) {
  if (!request.tunes_team_size && !request.tunes_vector_length) {
    return plan_launch(request, kernel, device);
  }
  LaunchPlan usual = plan_launch(request, kernel, device);
  if (!usual.fits() || usual.league_size == 0) return usual;
  TeamRequest open = request;
  open.auto_team_size = request.tunes_team_size;
  open.auto_vector_length = request.tunes_vector_length;
  Digest digest = digest_of(kernel);
  digest.add(open.auto_team_size ? 0 : usual.team_size)
      .add(open.auto_vector_length ? 0 : usual.vector_length)
      .add(request.one_team_per_block)
      .add(size_class(request.work_hint));
  const LaunchPlan one_thread = plan_shape(request, kernel, device, {1, 1});
  for (const int level : {0, 1}) {
    digest.add(size_class(one_thread.pool_bytes[level]));
    digest.add(size_class(request.scratch[level].per_thread));
  }
  const auto shapes = [&] { return shapes_to_try(usual, open, kernel, device); };
  const auto shape = tuner().next_shape(
      {which, device, static_cast<std::uint64_t>(usual.league_size), digest, shapes}, running_);
  // A file that was edited must not change a size that the program gave.
  if (!shape || (!open.auto_team_size && shape->threads != usual.team_size) ||
      (!open.auto_vector_length && shape->lanes != usual.vector_length)) {
    return usual;
  }
  // Within one class of sizes, a little more scratch may no longer fit.
  LaunchPlan tuned = plan_shape(request, kernel, device, *shape);
  return tuned.fits() ? tuned : usual;
}

GridPlan Trial::plan_grid(const TunedKernel& which, std::uint64_t items, std::uint64_t each,
                          const KernelFacts& kernel, const DeviceLimits& device) {
  const std::uint64_t threads = divide_up(items, each);
  const GridPlan usual = detail::plan_grid(threads, kernel, device);
  if (!tunes_everything || items == 0) return usual;
  const auto shapes = [&] { return shapes_to_try(usual, kernel, device); };
  const auto shape =
      tuner().next_shape({which, device, items, digest_of(kernel), shapes}, running_);
  // Flat kernels need whole warps, in a power of two.
  const bool is_usable =
      shape && shape->threads >= device.warp_size && (shape->threads & (shape->threads - 1)) == 0;
  return is_usable ? detail::plan_grid(threads, kernel, device, shape->threads) : usual;
}

void Trial::finish() noexcept {
  const std::unique_ptr<Timing> timing(running_);
  try {
    tuner().end_trial(*timing);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a failed device fails the next call too
  }
}

void start_tuning(bool everything, std::string_view file) {
  std::filesystem::path path;
  if (!file.empty()) {
    // Whole, since the program may change its folder; and past links, which must stay links.
    std::error_code error;
    path = std::filesystem::absolute(file);
    // weakly_canonical stops at a link to a file that is yet to be made.
    for (int links = 0; links < 40 && std::filesystem::is_symlink(path, error); ++links) {
      path = path.parent_path() / std::filesystem::read_symlink(path);
    }
    path = std::filesystem::weakly_canonical(path, error);
    if (error || !std::filesystem::is_directory(path.parent_path(), error) ||
        (std::filesystem::exists(path, error) && !std::filesystem::is_regular_file(path, error))) {
      fail(
          "cohort: the tuning file (--cohort-tune-file, COHORT_TUNE_FILE) is \"%s\", but must be a "
          "plain file in a folder that exists.",
          std::string(file).c_str());
    }
  }
  tunes_everything = everything;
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
