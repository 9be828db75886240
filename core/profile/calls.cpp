// Times the library's calls and the program's regions on each host thread, and counts memory.
#include <cohort/core/profile/session.hpp>

#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/base/type_name.hpp>
#include <cohort/core/graph/recording.hpp>
#include <cohort/core/plan/launch_plan.hpp>
#include <cohort/core/profile/functor_name.hpp>
#include <cohort/core/runtime/runtime.hpp>
#include <cohort/core/tuning/tuning_key.hpp>

#include <algorithm>
#include <atomic>

namespace cohort::detail::profile {
namespace {

struct OpenRegion {
  Row* row = nullptr;
  double begin = 0;
};

struct CachedRow {
  std::uint64_t key = 0;
  Row* row = nullptr;
  /// Its launches are many and brief, and a trace does not need each one's time.
  bool is_sampled = false;
};

/// It has no destructor, since static objects launch after a thread's objects are gone.
struct ThreadCalls {
  static constexpr int most_calls = 6;
  /// Deeper regions are not timed. A program may push regions that it never pops.
  static constexpr std::size_t most_regions = 32;

  OpenCall calls[most_calls];
  int call_count = 0;
  OpenRegion regions[most_regions];
  std::size_t region_count = 0;
  CachedRow cache[256];
  std::uint64_t random = 0;
  std::uint32_t number_from_1 = 0;
};

constinit thread_local ThreadCalls this_thread_calls;

std::uint64_t address_key(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }
std::uint64_t label_key(std::string_view label) { return std::hash<std::string_view>()(label); }

/// Opens a call in the row for `key`. If `is_part`, it counts as a part of the innermost call.
template <class Describe>
OpenCall* open_call(bool is_part, Activity activity, const Digest& key, const Describe& describe) {
  ThreadCalls& mine = this_thread_calls;
  if (is_part || mine.call_count == ThreadCalls::most_calls) {
    ++innermost_call()->open_parts;
    return nullptr;
  }
  const std::uint64_t cache_key = Digest(key).add(static_cast<std::uint64_t>(activity)).value();
  const auto slot = static_cast<std::uint8_t>(cache_key * 0x9e3779b97f4a7c15 >> 56);
  CachedRow& cached = mine.cache[slot];
  if (cached.key != cache_key || cached.row == nullptr) {
    const std::scoped_lock lock(session().mutex);
    cached = {cache_key, &session().records.row(activity, key.value(), describe)};
  }
  OpenCall& call = mine.calls[mine.call_count++] = {};
  call.row = cached.row;
  call.slot = slot;
  // Reading the clock twice would add 2% to a launch.
  constexpr int one_in = 8;
  if (cached.is_sampled) call.weight = random_fraction() * one_in < 1 ? one_in : 0;
  if (call.weight > 0) call.begin = session().clock.seconds();
  return &call;
}

bool launches_are_brief(const Row& row) {
  constexpr std::uint64_t least_calls = 32;
  constexpr double brief_seconds = 20e-6;
  return row.activity == Activity::launch && row.calls >= least_calls &&
         row.host_seconds < brief_seconds * static_cast<double>(row.calls);
}

const char* direction_of(MemoryKind to, const MemoryKind* from) {
  const auto on_gpu = [](MemoryKind kind) {
    return gpu_runtime() != nullptr && (kind == MemoryKind::device || kind == MemoryKind::managed);
  };
  if (from == nullptr) return on_gpu(to) ? "fill GPU" : "fill host";
  if (on_gpu(to)) return on_gpu(*from) ? "GPU to GPU" : "host to GPU";
  return on_gpu(*from) ? "GPU to host" : "host to host";
}

std::string name_of_wait(const Row* within) {
  if (within == nullptr) return "fence";
  if (within->activity == Activity::copy) return "before the copy " + within->name;
  if (within->activity == Activity::memory) return "before " + within->name;
  return "the result of " + in_quotes(within->name);
}

}  // namespace

std::uint32_t thread_number() {
  static constinit std::atomic<std::uint32_t> last{0};
  std::uint32_t& number = this_thread_calls.number_from_1;
  if (number == 0) number = ++last;
  return number - 1;
}

double random_fraction() {
  // Knuth's linear congruential generator. The standard's engines cannot be constinit.
  std::uint64_t& state = this_thread_calls.random;
  state = state * 6364136223846793005 + 1442695040888963407;
  return static_cast<double>(static_cast<std::uint32_t>(state >> 32)) * 0x1p-32;
}

OpenCall* innermost_call() {
  ThreadCalls& mine = this_thread_calls;
  return mine.call_count > 0 ? &mine.calls[mine.call_count - 1] : nullptr;
}

void begin_kernel(const char* pattern, std::string_view label, Instance instance,
                  const KernelType& type) {
  const bool on_gpu =
      gpu_runtime() != nullptr && instance.space == std::string_view(default_space_name);
  const bool uses_type = label.empty() && type.functor != nullptr;
  Digest key;
  key.add(std::string_view(pattern)).add(uses_type ? address_key(type.functor) : label_key(label));
  if (uses_type) key.add(address_key(type.tag)).add(address_key(type.mangled_functor));
  const auto describe = [&](Row& row) {
    row.kind = pattern;
    row.name = label.empty() ? "(unlabelled)" : label;
    if (!uses_type) return;
    row.name = functor_name(type_in(type.functor), type.mangled_functor);
    if (type.tag != nullptr) row.name += "/" + functor_name(type_in(type.tag), nullptr);
  };
  OpenCall* const call =
      open_call(innermost_call() != nullptr, on_gpu ? Activity::launch : Activity::host_kernel, key,
                describe);
  if (call != nullptr) call->instance = instance;
}

void begin_copy(MemoryKind to, std::string_view to_label, const MemoryKind* from,
                std::string_view from_label, std::size_t bytes) {
  const char* const direction = direction_of(to, from);
  Digest key;
  key.add(address_key(direction)).add(label_key(to_label)).add(label_key(from_label));
  OpenCall* const call = open_call(false, Activity::copy, key, [&](Row& row) {
    row.kind = direction;
    row.is_transfer = std::string_view(direction) == "host to GPU" ||
                      std::string_view(direction) == "GPU to host";
    row.name = "to " + in_quotes(to_label);
    if (from != nullptr) row.name += " from " + in_quotes(from_label);
  });
  if (call != nullptr) call->bytes = bytes;
}

void begin_call(Activity activity, std::string_view label) {
  const OpenCall* const outer = innermost_call();
  const Row* const within = outer != nullptr ? outer->row : nullptr;
  const bool waits_for_own_copy = activity == Activity::wait && within != nullptr &&
                                  within->activity == Activity::copy && outer->has_enqueued;
  open_call(waits_for_own_copy, activity,
            Digest().add(label.empty() ? address_key(within) : label_key(label)),
            [&](Row& row) { row.name = label.empty() ? name_of_wait(within) : label; });
}

void Call::begin_if_alone(const char* pattern, std::string_view label, Instance instance) {
  if (innermost_call() != nullptr || inside_kernel || is_recording()) return;
  begin_kernel(pattern, label, instance);
  is_open_ = true;
}

void end_call() noexcept {
  OpenCall* const call = innermost_call();
  if (call == nullptr) return;
  if (call->open_parts > 0) {
    --call->open_parts;
    return;
  }
  --this_thread_calls.call_count;
  if (call->weight == 0 && call->is_counted) return;
  const double end = call->weight > 0 ? session().clock.seconds() : 0;
  if (OpenCall* const outer = innermost_call()) outer->inner_seconds += end - call->begin;
  const double own = (end - call->begin - call->inner_seconds) * call->weight;
  const std::uint32_t thread = thread_number();

  const std::scoped_lock lock(session().mutex);
  Records& records = session().records;
  Row& row = *call->row;
  (thread == 0 ? records.main_seconds
               : records.other_seconds)[static_cast<std::size_t>(row.activity)] += own;
  records.run_seconds = std::max(records.run_seconds, end);
  if (call->was_captured) return;
  if (!call->is_counted) ++row.calls;
  row.bytes += call->bytes;
  row.host_seconds += own;
  if (CachedRow& cached = this_thread_calls.cache[call->slot]; cached.row == &row) {
    cached.is_sampled = launches_are_brief(row) && !session().is_tracing();
  }
  if (own >= row.longest) {
    row.longest = own;
    row.teams = call->teams;
  }
  if (!session().is_tracing()) return;
  if (row.activity == Activity::host_kernel) {
    session().trace->add_work(call->instance, row, call->begin, end, 0);
  } else {
    session().trace->add_call(thread, row, call->begin, end, call->bytes);
  }
}

void note_teams(const LaunchPlan& plan) {
  OpenCall* const call = innermost_call();
  if (call == nullptr || inside_kernel) return;
  call->teams = {plan.league_size,
                 plan.team_size,
                 plan.vector_length,
                 plan.teams_per_block,
                 {plan.pool_bytes[0], plan.pool_bytes[1]}};
}

void note_host_threads(int threads) {
  OpenCall* const call = innermost_call();
  if (call != nullptr && !inside_kernel && call->teams.league == 0) call->teams.threads = threads;
}

void push_region(std::string_view name) {
  if (inside_kernel) return;
  ThreadCalls& mine = this_thread_calls;
  if (mine.region_count < ThreadCalls::most_regions) {
    const std::scoped_lock lock(session().mutex);
    Row& row = session().records.row(Activity::region, label_key(name), [&](Row& added) {
      added.name = name.empty() ? "(unlabelled)" : name;
    });
    mine.regions[mine.region_count] = {&row, session().clock.seconds()};
  }
  ++mine.region_count;
}

bool pop_region() noexcept {
  ThreadCalls& mine = this_thread_calls;
  if (mine.region_count == 0 || inside_kernel) return false;
  if (--mine.region_count >= ThreadCalls::most_regions) return true;
  const auto [row, begin] = mine.regions[mine.region_count];
  const double end = session().clock.seconds();
  const bool is_recursive =
      std::ranges::count(mine.regions, mine.regions + mine.region_count, row, &OpenRegion::row) > 0;
  const std::scoped_lock lock(session().mutex);
  ++row->calls;
  if (!is_recursive) row->host_seconds += end - begin;
  if (session().is_tracing()) session().trace->add_call(thread_number(), *row, begin, end, 0);
  return true;
}

void add_memory(MemoryKind kind, std::string_view label, std::int64_t bytes) {
  if (gpu_runtime() == nullptr) kind = MemoryKind::host;
  label = label.substr(0, most_label_bytes);
  const std::scoped_lock lock(session().mutex);
  auto& [total, by_label] = session().records.memory[kind];
  // No label is ever removed, so a release finds the entry that its allocation went to.
  if (by_label.size() >= most_labels && !by_label.contains(label)) label = further_labels;
  by_label[std::string(label)].add(bytes);
  total.add(bytes);
  if (session().is_tracing()) {
    session().trace->add_memory(name_of_memory(kind), session().clock.seconds(), total.now);
  }
}

}  // namespace cohort::detail::profile
