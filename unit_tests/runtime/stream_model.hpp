// Random programs of launches, copies, frees and events over several instances and devices, and
// what they give when their steps run one after another.
#pragma once

#include "support.hpp"

#include <cohort/core/environment.hpp>

#include <numeric>
#include <random>

namespace cohort::test::stream_model {

inline constexpr int instance_count = 5;
inline constexpr int array_count = 6;

enum class Kind : std::uint8_t {
  // Work on an instance, which writes the array `to` and may read `from`.
  update,
  update_in_teams,
  reduce_into_view,
  scan,
  copy,
  fill,
  /// From the even elements to the odd ones.
  copy_with_gaps,
  /// Frees `to` with no wait of the program's, and allocates it again on the instance.
  renew,
  // These read `from` into the log.
  download,
  reduce_into_variable,
  // Calls with no instance.
  blocking_copy,
  blocking_fill,
  blocking_renew,
  /// Destroys the instance, which waits for its work, and makes another in its place.
  replace_instance,
  // Ways to wait for the step `awaited`.
  instance_waits,
  host_waits,
  fence_instance,
  fence_all
};

struct Step {
  Kind kind;
  int instance = 0;
  int to = 0;
  int from = 0;
  unsigned salt = 0;
  int awaited = 0;
  /// A later step waits for its end.
  bool has_event = false;
};

struct Program {
  /// Of each array; even.
  int length;
  std::vector<Step> steps;
};

inline int device_of_instance(int instance) {
  return (std::max(device_id(), 0) + instance / 2) % std::max(num_devices(), 1);
}

/// Instance 0 is the default one. Every second of the others has stream-ordered memory.
inline bool orders_memory(int instance) { return instance % 2 == 1; }

/// Draws work, and before each piece just the waits that it needs.
class ProgramDraw {
 public:
  /// The work is of the kinds up to `last_work`, and the waits of those up to `last_wait`.
  ProgramDraw(unsigned seed, int work_count, Kind last_work = Kind::replace_instance,
              Kind last_wait = Kind::fence_all)
      : random_(seed), last_wait_(last_wait) {
    program.length = 2 * (1 + below(200));
    for (int a = 0; a < array_count; ++a)
      arrays_[a].device = device_of_instance(a % instance_count);
    while (work_count > 0) {
      const auto any_kind = static_cast<Kind>(below(static_cast<int>(last_work) + 1));
      // Steps that block are rare, so that queues build up.
      const Step step{any_kind, below(instance_count), below(array_count), below(array_count),
                      static_cast<unsigned>(random_())};
      if (any_kind > Kind::download && below(4) != 0) continue;
      if (!can_run(step)) continue;
      add(step);
      --work_count;
    }
  }

  Program program;

 private:
  /// The steps that may not have ended.
  struct Array {
    int device = 0;
    bool is_ordered = false;
    std::vector<int> writers, readers;
  };

  static bool writes(Kind kind) { return kind <= Kind::renew; }
  static bool reads(Kind kind) {
    return kind <= Kind::reduce_into_variable && kind != Kind::fill && kind != Kind::renew;
  }

  int below(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }

  bool can_run(const Step& step) const {
    const auto is_near = [&](int a) {
      return arrays_[a].device == device_of_instance(step.instance);
    };
    if (step.to == step.from) return false;
    if (step.kind <= Kind::scan) return is_near(step.to) && is_near(step.from);
    if (step.kind == Kind::fill) return is_near(step.to);
    if (step.kind == Kind::reduce_into_variable) return is_near(step.from);
    return step.kind != Kind::replace_instance || step.instance != 0;
  }

  /// Of one instance, or of all.
  void note_ended(int instance = -1) {
    const auto has_ended = [&](int s) {
      return instance < 0 || program.steps[s].instance == instance;
    };
    for (Array& array : arrays_) {
      std::erase_if(array.writers, has_ended);
      std::erase_if(array.readers, has_ended);
    }
  }

  void wait_for(const std::vector<int>& earlier, int instance) {
    for (const int awaited : earlier) {
      const int other = program.steps[awaited].instance;
      if (other == instance) continue;
      const int ways = static_cast<int>(last_wait_) - static_cast<int>(Kind::instance_waits) + 1;
      const auto kind = static_cast<Kind>(static_cast<int>(Kind::instance_waits) +
                                          (below(4) == 0 ? below(ways) : 0));
      program.steps[awaited].has_event |= kind <= Kind::host_waits;
      program.steps.push_back(
          {kind, kind == Kind::fence_instance ? other : instance, 0, 0, 0, awaited});
    }
  }

  void add(const Step& step) {
    Array& to = arrays_[step.to];
    Array& from = arrays_[step.from];
    if (step.kind == Kind::renew || step.kind == Kind::blocking_renew) {
      if (!to.is_ordered) note_ended();  // As in Kokkos, such a free is a fence.
      const bool is_ordered = step.kind == Kind::renew && orders_memory(step.instance);
      to = {device_of_instance(step.instance), is_ordered, {}, {}};
    }
    if (reads(step.kind)) wait_for(from.writers, step.instance);
    if (writes(step.kind)) {
      wait_for(to.writers, step.instance);
      wait_for(to.readers, step.instance);
    }
    const int number = static_cast<int>(program.steps.size());
    program.steps.push_back(step);
    if (reads(step.kind)) from.readers.push_back(number);
    if (writes(step.kind)) to = {to.device, to.is_ordered, {number}, {}};
    if (step.kind == Kind::reduce_into_variable || step.kind == Kind::replace_instance) {
      note_ended(step.instance);
    }
    if (step.kind == Kind::blocking_copy || step.kind == Kind::blocking_fill) note_ended();
  }

  std::mt19937 random_;
  Kind last_wait_;
  Array arrays_[array_count];
};

/// The log, and then the arrays as the program leaves them.
using Outcome = std::vector<std::vector<unsigned>>;

inline unsigned first_value(int array, int i) { return mix(array, i); }

/// The program's steps `repeats` times over, on the host and with no library call. The log is that
/// of the last time.
inline Outcome run_sequentially(const Program& program, int repeats = 1) {
  const int n = program.length;
  Outcome arrays(array_count, std::vector<unsigned>(n));
  for (int a = 0; a < array_count; ++a) {
    for (int i = 0; i < n; ++i) arrays[a][i] = first_value(a, i);
  }
  Outcome log;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    log.clear();
    for (const Step& step : program.steps) {
      std::vector<unsigned>& to = arrays[step.to];
      const std::vector<unsigned>& from = arrays[step.from];
      const unsigned sum = std::accumulate(from.begin(), from.end(), 0U);
      switch (step.kind) {
        case Kind::update:
        case Kind::update_in_teams:
          for (int i = 0; i < n; ++i) to[i] = mix(to[i], from[n - 1 - i] + step.salt);
          break;
        case Kind::reduce_into_view:
          to[0] = sum;
          break;
        case Kind::scan:
          std::partial_sum(from.begin(), from.end(), to.begin());
          break;
        case Kind::copy:
        case Kind::blocking_copy:
          to = from;
          break;
        case Kind::copy_with_gaps:
          for (int i = 0; i < n; i += 2) to[i + 1] = from[i];
          break;
        case Kind::fill:
        case Kind::blocking_fill:
          to.assign(n, step.salt);
          break;
        case Kind::renew:
        case Kind::blocking_renew:
          to.assign(n, 0);
          break;
        case Kind::download:
          log.push_back(from);
          break;
        case Kind::reduce_into_variable:
          log.push_back({sum});
          break;
        default:
          break;
      }
    }
  }
  log.insert(log.end(), arrays.begin(), arrays.end());
  return log;
}

struct StepKernel {
  View<unsigned*> to, from;
  unsigned salt;

  COHORT_FUNCTION void operator()(int i) const {
    to(i) = mix(to(i), from(from.extent_int(0) - 1 - i) + salt);
  }
  COHORT_FUNCTION void operator()(int i, unsigned& sum) const { sum += from(i); }
  COHORT_FUNCTION void operator()(int i, unsigned& sum, bool final) const {
    sum += from(i);
    if (final) to(i) = sum;
  }
};

/// The same update, by way of level 1 scratch, which the instance lends.
struct StepTeamKernel {
  StepKernel step;

  COHORT_FUNCTION void operator()(const Member& team) const {
    const int n = step.from.extent_int(0);
    const ScratchView<unsigned*> staged(team.team_scratch(1), n);
    for (int i = team.league_rank(); i < n; i += team.league_size()) {
      staged(i) = step.from(n - 1 - i) + step.salt;
      step.to(i) = mix(step.to(i), staged(i));
    }
  }
};

/// The instances and arrays of one program. Its constructor waits for their first values.
class ProgramRun {
 public:
  explicit ProgramRun(const Program& program)
      : program_(program),
        events_(program.steps.size()),
        log_("log", program.steps.size(), program.length) {
    for (int i = 1; i < instance_count; ++i) instances[i] = make_instance(i);
    const View<unsigned*, HostSpace> values("values", program.length);
    for (int a = 0; a < array_count; ++a) {
      arrays_[a] = allocate(memory_of(a % instance_count));
      for (int i = 0; i < program.length; ++i) values(i) = first_value(a, i);
      deep_copy(arrays_[a], values);
    }
  }

  /// Makes the program's calls, and no other wait.
  void issue() {
    for (std::size_t number = 0; number < program_.steps.size(); ++number) {
      const Step& step = program_.steps[number];
      issue(step, number);
      if (step.has_event) events_[number] = instances[step.instance].event();
    }
  }

  Outcome outcome() const {
    fence();
    Outcome all;
    for (std::size_t number = 0; number < program_.steps.size(); ++number) {
      const unsigned* const row = &log_(number, 0);
      const Kind kind = program_.steps[number].kind;
      if (kind == Kind::download) all.emplace_back(row, row + program_.length);
      if (kind == Kind::reduce_into_variable) all.push_back({row[0]});
    }
    for (const View<unsigned*>& array : arrays_) all.push_back(to_vector(array));
    return all;
  }

  Space instances[instance_count];

 private:
  static Space make_instance(int instance) {
#ifdef COHORT_ENABLE_GPU
    const Space made = Space::create(device_of_instance(instance));
#else
    const Space made = Space::create();
#endif
    made.set_stream_ordered_memory(orders_memory(instance));
    return made;
  }

  static Space::memory_space memory_of([[maybe_unused]] int instance) {
#ifdef COHORT_ENABLE_GPU
    return Space::memory_space::on_device(device_of_instance(instance));
#else
    return {};
#endif
  }

  template <class Place>
  View<unsigned*> allocate(const Place& place) const {
    return View<unsigned*>(view_alloc(place, "array"), program_.length);
  }

  void issue(const Step& step, std::size_t number) {
    const int n = program_.length;
    const Space& on = instances[step.instance];
    View<unsigned*>& to = arrays_[step.to];
    const View<unsigned*>& from = arrays_[step.from];
    const auto every_second = [&](unsigned* first) {
      return View<unsigned*, LayoutStride>(first, LayoutStride(n / 2, 2));
    };
    switch (step.kind) {
      case Kind::update:
        return parallel_for(RangePolicy<>(on, 0, n), StepKernel{to, from, step.salt});
      case Kind::update_in_teams: {
        // Of several sizes, so that the instance's buffer grows under queued kernels.
        const std::size_t bytes = std::size_t{4096} << step.salt % 8;
        return parallel_for(Teams(on, 3, 1).set_scratch_size(1, PerTeam(bytes)),
                            StepTeamKernel{{to, from, step.salt}});
      }
      case Kind::reduce_into_view:
        return parallel_reduce(RangePolicy<>(on, 0, n), StepKernel{to, from, 0}, subview(to, 0));
      case Kind::scan:
        return parallel_scan(RangePolicy<>(on, 0, n), StepKernel{to, from, 0});
      case Kind::copy:
        return deep_copy(on, to, from);
      case Kind::fill:
        return deep_copy(on, to, step.salt);
      case Kind::copy_with_gaps:
        return deep_copy(on, every_second(to.data() + 1), every_second(from.data()));
      case Kind::renew:
      case Kind::blocking_renew:
        to = {};
        to = step.kind == Kind::renew ? allocate(on) : allocate(memory_of(step.instance));
        return;
      case Kind::download:
        return deep_copy(on, subview(log_, number, ALL), from);
      case Kind::reduce_into_variable:
        return parallel_reduce(RangePolicy<>(on, 0, n), StepKernel{to, from, 0}, log_(number, 0));
      case Kind::blocking_copy:
        return deep_copy(to, from);
      case Kind::blocking_fill:
        return deep_copy(to, step.salt);
      case Kind::replace_instance:
        instances[step.instance] = make_instance(step.instance);
        return;
      case Kind::instance_waits:
        return on.wait(events_[step.awaited]);
      case Kind::host_waits:
        return events_[step.awaited].wait();
      case Kind::fence_instance:
        return on.fence();
      case Kind::fence_all:
        return fence();
    }
  }

  const Program& program_;
  View<unsigned*> arrays_[array_count];
  std::vector<Space::event_type> events_;
  View<unsigned**, LayoutRight, SharedHostPinnedSpace> log_;
};

}  // namespace cohort::test::stream_model
