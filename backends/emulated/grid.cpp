#include <cohort/backends/emulated/grid.hpp>

#include <cohort/backends/emulated/device.hpp>
#include <cohort/backends/emulated/fibre.hpp>
#include <cohort/backends/emulated/memory.hpp>
#include <cohort/backends/emulated/race_check.hpp>
#include <cohort/backends/emulated/scratch_watch.hpp>
#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <deque>
#include <exception>
#include <map>
#include <numeric>
#include <random>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

namespace cohort::detail::emulated {
namespace {

using vendor::LaneMask;

constexpr int most_teams_per_block = 64;
constexpr std::size_t room_for_guards = 2 * vendor::guard_bytes * most_teams_per_block;

enum class State : std::uint8_t { ready, at_barrier, at_lanes, finished };

struct Thread {
  explicit Thread(void (*task)()) : fibre(task) {}

  Fibre fibre;
  State state = State::finished;
  bool started = false;
  int id = 0;
  vendor::Dim3 index;
  /// -1 outside a team.
  int league_rank = -1;
  // What it waits for, and with lanes, what it offers and wants.
  const char* purpose = "";
  /// The thread that must not have exited, or every_thread.
  int needed = vendor::every_thread;
  LaneMask mask = 0;
  std::uint32_t word = 0;
  std::uint32_t received = 0;
  /// The lanes whose word was not 0.
  LaneMask votes = 0;
  int source = 0;
  bool is_shuffling = false;
};

/// Unwinds the threads of a block that cannot go on.
struct Cancelled {};

void run_thread();

class Machine {
 public:
  Machine(const DeviceLimits& limits, Order order)
      : width(limits.warp_size),
        shared(static_cast<char*>(map_memory({MemoryKind::pinned, no_device},
                                             limits.shared_per_block + room_for_guards, SIZE_MAX,
                                             "level 0 scratch"))),
        order_(order) {}

  void run(const vendor::KernelCall& call, void** arguments) {
    call_ = &call;
    arguments_ = arguments;
    last_label_ = call.label;
    // The same seed gives a launch the same order, whatever ran before it.
    random_.seed(order_.seed);
    count_ = static_cast<int>(call.block.x * call.block.y * call.block.z);
    while (std::ssize(threads_) < count_) threads_.emplace_back(run_thread);
    for (const unsigned next : run_order(call.grid.x)) {
      block = next;
      run_block();
      if (races_.is_probing()) {
        if (!error_) run_block();
        AccessProbe::end_child();
      }
      if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
    }
  }

  /// The body of every fibre.
  void run_current() {
    try {
      reinterpret_cast<vendor::KernelEntry>(const_cast<void*>(call_->kernel))(arguments_);
    } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch): the cause is already in error_
    } catch (const Error& error) {
      report(*current, std::string("an error: ") + error.what());
    } catch (...) {
      if (!error_) error_ = std::current_exception();
    }
    current->state = State::finished;
  }

  void wait(State state, const char* purpose, int needed = vendor::every_thread) {
    Thread& thread = *current;
    thread.state = state;
    thread.purpose = purpose;
    thread.needed = needed;
    thread.fibre.pause();
    if (error_) throw Cancelled{};
  }

  void begin_team(int league_rank, ScratchPool level0, ScratchPool level1) {
    check_scratch(*current);
    current->league_rank = league_rank;
    if (league_rank < 0) return;
    watches_[current->index.z].start(league_rank, level0, level1);
    races_.start_team(league_rank, level0, level1);
  }

  std::string who_is_running() const {
    if (current != nullptr && inside_kernel) return describe(*current);
    return last_label_.empty() ? "host code"
                               : "host code, after the kernel " + in_quotes(last_label_) + ",";
  }

  const int width;
  char* const shared;
  Thread* current = nullptr;
  unsigned block = 0;

 private:
  std::vector<unsigned> run_order(unsigned count) {
    std::vector<unsigned> result(count);
    std::iota(result.begin(), result.end(), 0U);
    if (order_.kind == Order::Kind::reverse) std::ranges::reverse(result);
    if (order_.kind == Order::Kind::seeded) std::ranges::shuffle(result, random_);
    return result;
  }

  std::string name(const Thread& thread) const {
    if (thread.league_rank < 0) return format_text("block %u, thread %d", block, thread.id);
    std::string text = format_text("team %d, thread %u", thread.league_rank, thread.index.y);
    return call_->block.x > 1 ? text + format_text(", lane %u", thread.index.x) : text;
  }

  std::string describe(const Thread& thread) const {
    return "the kernel " + in_quotes(call_->label) + " (" + name(thread) + ")";
  }

  void report(const Thread& thread, const std::string& fault) {
    if (!error_)
      error_ = std::make_exception_ptr(Error("cohort: " + describe(thread) + " has " + fault));
  }

  void check_scratch(const Thread& thread) {
    if (const auto overrun = watches_[thread.index.z].overrun()) report(thread, *overrun + '.');
    if (const auto race = races_.check()) report(thread, *race);
  }

  void report_divergence(const Thread& waiting, const Thread& other) {
    const bool is_past = other.state == State::finished || other.league_rank != waiting.league_rank;
    const Thread& first = is_past && other.state != State::finished &&
                                  static_cast<unsigned>(other.league_rank) <
                                      static_cast<unsigned>(waiting.league_rank)
                              ? other
                              : waiting;
    const Thread& second = &first == &waiting ? other : waiting;
    report(first,
           format_text("a barrier or collective that only some threads reach: it waits at %s, "
                       "but thread %u%s %s%s.",
                       first.purpose, second.index.y,
                       call_->block.x > 1 ? format_text(", lane %u", second.index.x).c_str() : "",
                       is_past ? "has left the team" : "waits at ", is_past ? "" : second.purpose));
  }

  static bool same_call(const Thread& a, const Thread& b) {
    return a.state == b.state && a.league_rank == b.league_rank &&
           (a.state == State::at_barrier || a.mask == b.mask) &&
           (a.purpose == b.purpose || std::strcmp(a.purpose, b.purpose) == 0);
  }

  /// A thread that `waiting` needs and that has not made the same call, or null.
  const Thread* missing_for(const Thread& waiting) const {
    const int warp_start = waiting.id & -width;
    const bool whole_block = waiting.state == State::at_barrier;
    const int first = whole_block ? 0 : warp_start + std::countr_zero(waiting.mask);
    const int stop =
        whole_block ? count_ : std::min(first + std::popcount(waiting.mask), warp_start + width);
    for (int id = first; id < stop; ++id) {
      const bool is_excused = threads_[id].state == State::finished &&
                              waiting.needed != vendor::every_thread && waiting.needed != id;
      if (!is_excused && !same_call(waiting, threads_[id])) return &threads_[id];
    }
    return nullptr;
  }

  /// Completes the shuffles and lane barriers of a warp that all their lanes have reached.
  bool release_lanes(int first, int stop) {
    bool released = false;
    for (int id = first; id < stop; ++id) {
      const Thread& leader = threads_[id];
      if (leader.state != State::at_lanes || missing_for(leader) != nullptr) continue;
      const int begin = first + std::countr_zero(leader.mask);
      const int end = std::min(begin + std::popcount(leader.mask), first + width);
      races_.meet_lanes(begin, std::min(end, stop));
      LaneMask votes = 0;
      for (int lane = begin; lane < end; ++lane) {
        const bool vote = threads_[lane].state == State::at_lanes && threads_[lane].word != 0;
        votes |= LaneMask{vote ? 1U : 0U} << (lane - first);
      }
      for (int lane = begin; lane < end; ++lane) {
        Thread& thread = threads_[lane];
        if (thread.state == State::finished) continue;
        thread.votes = votes;
        const int source = first + thread.source;
        thread.received = source >= begin && source < end ? threads_[source].word : ~0U;
        thread.state = State::ready;
      }
      released = true;
    }
    return released;
  }

  void resume(Thread& thread) {
    current = &thread;
    thread.started = true;
    races_.begin_turn(thread.id, std::exchange(thread.is_shuffling, false));
    thread.fibre.resume();
    current = nullptr;
    check_scratch(thread);
    races_.end_turn();
  }

  /// Each warp runs as far as it can before the next starts, which exposes a missing barrier.
  void run_to_barrier() {
    for (const unsigned warp : run_order(divide_up(count_, width))) {
      const int first = static_cast<int>(warp) * width;
      const int stop = std::min(first + width, count_);
      const std::vector<unsigned> lanes = run_order(stop - first);
      do {
        for (const unsigned lane : lanes) {
          Thread& thread = threads_[first + lane];
          if (thread.state == State::ready && !error_) resume(thread);
        }
      } while (!error_ && release_lanes(first, stop));
    }
  }

  void run_block() {
    const auto in_block = std::views::take(threads_, count_);
    const vendor::Dim3 shape = call_->block;
    for (int id = 0; Thread & thread : in_block) {
      const auto position = static_cast<unsigned>(id);
      thread.id = id++;
      thread.index = {position % shape.x, position / shape.x % shape.y,
                      position / shape.x / shape.y};
      thread.state = State::ready;
      thread.started = false;
      thread.league_rank = -1;
    }
    fill_with_poison(shared, std::min(call_->shared_bytes, most_workspace_bytes));
    races_.start_block(shape);

    while (run_to_barrier(), !error_) {
      // A thread that only yielded runs again.
      if (std::ranges::count(in_block, State::ready, &Thread::state) > 0) continue;
      // A warp that is stuck by itself is the cause of any wait at the block's barrier.
      auto waiting = std::ranges::find(in_block, State::at_lanes, &Thread::state);
      if (waiting == in_block.end())
        waiting = std::ranges::find(in_block, State::at_barrier, &Thread::state);
      if (waiting == in_block.end()) break;
      if (const Thread* const missing = missing_for(*waiting))
        report_divergence(*waiting, *missing);
      if (error_) break;
      races_.meet_block();
      auto arrived = in_block | std::views::filter([](const Thread& thread) {
                       return thread.state == State::at_barrier;
                     });
      const bool any = std::ranges::any_of(arrived, &Thread::word);
      for (Thread& thread : arrived) {
        thread.votes = any ? 1 : 0;
        thread.state = State::ready;
      }
    }
    for (Thread& thread : in_block) {
      if (thread.started && thread.state != State::finished) resume(thread);
    }
    for (ScratchWatch& watch : std::span(watches_).first(shape.z)) watch.stop();
  }

  Order order_;
  std::mt19937 random_;
  const vendor::KernelCall* call_ = nullptr;
  void** arguments_ = nullptr;
  std::string last_label_;
  std::deque<Thread> threads_;
  int count_ = 0;
  ScratchWatch watches_[most_teams_per_block];
  RaceCheck races_;
  std::exception_ptr error_;
};

/// Of the device that runs a kernel, or ran the last.
Machine* machine = nullptr;

// One for each device. Never destroyed: their fibres never end.
std::map<int, Machine*>& machines() {
  static auto* const all = new std::map<int, Machine*>;
  return *all;
}

void run_thread() { machine->run_current(); }

Thread& current_thread() { return *machine->current; }

std::uint32_t meet_lanes(const char* purpose, LaneMask mask, std::uint32_t word, int source,
                         int needed = vendor::every_thread) {
  Thread& thread = current_thread();
  thread.mask = mask;
  thread.word = word;
  thread.source = source;
  machine->wait(State::at_lanes, purpose, needed);
  return thread.received;
}

std::uint32_t meet_to_shuffle(const char* purpose, LaneMask mask, std::uint32_t word, int source,
                              int needed = vendor::every_thread) {
  current_thread().is_shuffling = true;
  return meet_lanes(purpose, mask, word, source, needed);
}

int current_lane() { return current_thread().id & (machine->width - 1); }

}  // namespace

void configure_grids(int device, const DeviceLimits& limits, Order order) {
  const DeviceAccess no_kernel_runs(nullptr, nullptr);
  machine = machines()[device] = new Machine(limits, order);
}

void run_grid(int device, const vendor::KernelCall& call, void** arguments) {
  const DeviceAccess access(device);
  machine = machines().at(device);
  struct AsDevice {
    bool was_inside = std::exchange(inside_kernel, true);
    bool were_bytes = std::exchange(views_are_bytes, true);
    ~AsDevice() {
      inside_kernel = was_inside;
      views_are_bytes = were_bytes;
    }
  } const as_device;
  machine->run(call, arguments);
}

std::string who_is_running() { return machine->who_is_running(); }

}  // namespace cohort::detail::emulated

namespace cohort::detail::vendor {

using emulated::current_lane;
using emulated::current_thread;
using emulated::machine;
using emulated::meet_lanes;
using emulated::meet_to_shuffle;

int warp_size() { return machine->width; }
Dim3 thread_index() { return current_thread().index; }
unsigned block_index() { return machine->block; }
unsigned thread_slot() { return static_cast<unsigned>(current_thread().id); }
char* shared_memory() { return machine->shared; }

void let_others_run(unsigned times) {
  constexpr unsigned patience = 10000;
  if (times > patience) fail("it waits for something that no other thread gives up.");
  machine->wait(emulated::State::ready, "another thread");
}

void block_barrier(const char* purpose, int needed) {
  machine->wait(emulated::State::at_barrier, purpose, needed);
}

bool block_any(bool vote, unsigned* /*spare*/) {
  current_thread().word = vote ? 1 : 0;
  block_barrier("team_barrier or the end of the team");
  return current_thread().votes != 0;
}

void lanes_barrier(LaneMask mask) { meet_lanes("a barrier", mask, 0, 0, current_thread().id); }

std::uint32_t shuffle(LaneMask mask, std::uint32_t word, int lane) {
  return meet_to_shuffle("a broadcast, reduce or scan", mask, word, lane,
                         current_thread().id - current_lane() + lane);
}
std::uint32_t shuffle_xor(LaneMask mask, std::uint32_t word, int bits) {
  return meet_to_shuffle("a reduce", mask, word, current_lane() ^ bits);
}
std::uint32_t shuffle_up(LaneMask mask, std::uint32_t word, int distance) {
  return meet_to_shuffle("a scan", mask, word, current_lane() - distance);
}

LaneMask ballot(LaneMask mask, bool vote) {
  meet_lanes("team_barrier, the end of the team or a ragged range", mask, vote ? 1 : 0, 0,
             current_thread().id);
  return current_thread().votes;
}

void begin_team(int league_rank, ScratchPool level0, ScratchPool level1) {
  emulated::forget_copies();
  machine->begin_team(league_rank, level0, level1);
}

}  // namespace cohort::detail::vendor
