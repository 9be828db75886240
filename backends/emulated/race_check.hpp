// Finds races in scratch: two threads use one byte, one of them changes it, and no barrier lies
// between. What ran first does not matter.
//
// A thread's turn lasts until it waits. Views say which elements it indexes in that turn, and a
// copy of the scratch shows which bytes it has changed, through a View or through a pointer.
#pragma once

#include <cohort/backends/emulated/access_order.hpp>
#include <cohort/backends/emulated/access_probe.hpp>
#include <cohort/backends/gpu/vendor/runtime.hpp>
#include <cohort/core/scratch/scratch_space.hpp>

#include <cstdlib>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace cohort::detail::emulated {

class RaceCheck {
 public:
  /// Reads COHORT_EMULATED_RACE_CHECK.
  RaceCheck();

  // For the scheduler. `thread` is a position in the block.

  void start_block(vendor::Dim3 shape);
  /// The running thread starts this team. Only the team's first call counts.
  void start_team(int league_rank, ScratchPool level0, ScratchPool level1);
  /// Most turns lie between two shuffles of a collective. They are spared the search for writes
  /// through pointers.
  void begin_turn(int thread, bool after_shuffle);
  /// Checks what the thread has done since its turn began. Describes a race, if it was in one.
  std::optional<std::string> check();
  void end_turn();

  void meet_block() { order_.meet_block(); }
  void meet_lanes(int first, int stop) {
    if (has_scratch_) order_.meet_lanes(first, stop);
  }

  /// True in a probe's child, which must run the block again and then call end_child.
  bool is_probing() const { return probe_.is_child(); }

  // For core/base/access_hooks.hpp.

  void* index(Site site, char* element, std::size_t bytes, bool is_scalar);
  void atomic(const char* address, std::size_t bytes, bool writes);
  void fence() { has_fenced_[thread_] = true; }
  void buffer(std::uint16_t stamp, const char* start, std::size_t bytes);
  void allocation(const char* start);

 private:
  /// Of the accesses that are still concurrent, the last and the one from the farthest thread. A
  /// barrier that orders both orders those between.
  struct Recent {
    ScratchAccess last, farthest;
  };

  /// What is known of one byte. A scalar element uses that of its first.
  struct History {
    ScratchAccess write;
    Recent reads, atomic_writes;
    /// Where in `indexed_` the element that starts here is, if it is there.
    std::size_t place;
  };

  static constexpr std::size_t word_bytes = 8;

  struct Pool {
    char* start = nullptr;
    std::size_t bytes = 0;
    /// Accesses before this time were another team's.
    std::uint64_t since = 0;
    std::vector<char> copy;
    std::unique_ptr<History[], decltype(&std::free)> histories{nullptr, &std::free};
    std::vector<const char*> allocations;

    /// Bytes at the same place in their words lie together, so that an array's are dense.
    History& history(std::size_t offset) const {
      return histories[offset % word_bytes * (copy.size() / word_bytes) + offset / word_bytes];
    }
  };

  struct Team {
    int league_rank = -1;
    Pool pools[2];
    /// A turn that was not searched may have written through a pointer.
    bool copy_is_stale = false;
    /// By stamp: the first and the past-the-end byte.
    std::map<std::uint16_t, std::pair<const char*, const char*>> buffers;
  };

  struct Element {
    Site site;
    Pool* pool;
    std::size_t offset;
    std::size_t bytes;
    bool is_scalar;
  };

  Pool* pool_of(const char* address, std::size_t bytes);
  Element* find_indexed(const Pool& pool, std::size_t offset);
  ScratchAccess access_now(ScratchAccess::Kind kind) const;
  bool is_concurrent(const Pool& pool, const ScratchAccess& earlier) const;
  void remember(const Pool& pool, Recent& recent, const ScratchAccess& access) const;
  /// Any use but `none` and `harmless` would be reported.
  ElementUse::Kind use_of(const Pool& pool, std::size_t offset, const ScratchAccess& access,
                          ElementUse::Kind harmless = ElementUse::Kind::none);

  void refresh_copies();
  bool is_compared(std::size_t offset, std::size_t bytes) const;
  void finish_atomic();
  bool check_if_changed(const Element& element);
  void check_changes(Pool& pool, std::size_t offset, std::size_t bytes);
  void check_write(Pool& pool, std::size_t offset, ScratchAccess::Kind kind);
  void check_index(Pool& pool, std::size_t offset, const ScratchAccess& access);

  void report(const Pool& pool, std::size_t offset, const ScratchAccess& mine,
              const ScratchAccess& other);
  std::string describe(const Pool& pool, std::size_t offset) const;

  const bool is_on_;
  AccessOrder order_;
  AccessProbe probe_;
  vendor::Dim3 shape_;
  bool has_scratch_ = false;
  std::vector<Team> teams_;
  std::vector<bool> has_fenced_;
  /// How often each thread has waited since its team began.
  std::vector<std::uint16_t> turns_;
  /// What each expression did when it was probed.
  std::unordered_map<Site, ElementUse> uses_;
  /// When a team thread last wrote to a byte the value that another had written.
  std::map<std::pair<int, const char*>, std::uint64_t> rewrites_;
  /// Expressions that look at an element before an atomic on it, or give its address to one.
  std::unordered_set<Site> sites_before_atomics_;

  // The current turn.
  int thread_ = 0;
  Team* team_ = nullptr;
  std::vector<Element> indexed_;
  /// Its new value is not yet in the copy.
  std::optional<Element> last_atomic_;
  std::optional<std::string> race_;
};

}  // namespace cohort::detail::emulated
