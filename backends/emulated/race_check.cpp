#include <cohort/backends/emulated/race_check.hpp>

#include <cohort/core/base/access_hooks.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <new>

namespace cohort::detail::emulated {
namespace {

/// How much of each pool is checked: more than any card has on chip. A byte's history is large.
constexpr std::size_t checked_bytes = std::size_t{256} << 10;

/// How much of it is compared with its copy after every turn, to find writes through pointers.
constexpr std::size_t compared_bytes = std::size_t{16} << 10;

/// The most that ScratchAccess::offset can tell apart.
constexpr std::size_t most_element_bytes = 1024;

/// Set during the turn of a thread whose team has scratch.
constinit thread_local RaceCheck* running_check = nullptr;

struct BufferNames {
  std::mutex mutex;
  std::map<std::uint16_t, std::string> by_stamp;
};

BufferNames& buffer_names() {
  static auto* const names = new BufferNames;  // Never destroyed: a destructor may launch.
  return *names;
}

}  // namespace

RaceCheck::RaceCheck() : is_on_(environment_switch("COHORT_EMULATED_RACE_CHECK", true)) {}

void RaceCheck::start_block(vendor::Dim3 shape) {
  shape_ = shape;
  has_scratch_ = false;
  if (teams_.size() < shape.z) teams_.resize(shape.z);
  for (Team& team : teams_) team.league_rank = -1;
  has_fenced_.assign(std::size_t{shape.x} * shape.y * shape.z, false);
  turns_.assign(has_fenced_.size(), 0);
  rewrites_.clear();
  if (is_probing()) probe_.start_block();
}

void RaceCheck::start_team(int league_rank, ScratchPool level0, ScratchPool level1) {
  if (!is_on_ || level0.bytes + level1.bytes == 0 || shape_.x * shape_.y == 1) return;
  has_scratch_ = true;
  team_ = &teams_[thread_ / (shape_.x * shape_.y)];
  running_check = this;
  turns_[thread_] = 0;
  if (is_probing()) {
    probe_.end_turn();
    probe_.begin_turn(thread_, 0);
  }
  if (league_rank <= team_->league_rank) return;
  team_->league_rank = league_rank;
  team_->buffers.clear();
  for (const int level : {0, 1}) {
    const ScratchPool given = level == 0 ? level0 : level1;
    Pool& pool = team_->pools[level];
    pool.start = given.start;
    pool.bytes = std::min(given.bytes, checked_bytes);
    pool.since = order_.advance();
    pool.allocations.clear();
    if (pool.copy.size() < pool.bytes) {
      // calloc's pages take memory only once they are used.
      const std::size_t count = round_up(pool.bytes, word_bytes);
      auto* const histories = static_cast<History*>(std::calloc(count, sizeof(History)));
      if (histories == nullptr) throw std::bad_alloc();
      pool.histories.reset(histories);
      pool.copy.resize(count);
    }
  }
  refresh_copies();
}

void RaceCheck::begin_turn(int thread, bool after_shuffle) {
  thread_ = thread;
  if (!has_scratch_) return;
  team_ = &teams_[thread / (shape_.x * shape_.y)];
  if (team_->league_rank < 0) return;
  running_check = this;
  if (turns_[thread] < UINT16_MAX) ++turns_[thread];
  if (is_probing()) probe_.begin_turn(thread, turns_[thread]);
  if (after_shuffle) {
    team_->copy_is_stale = true;
  } else if (team_->copy_is_stale) {
    refresh_copies();
  }
}

void RaceCheck::end_turn() {
  running_check = nullptr;
  if (is_probing()) probe_.end_turn();
}

std::optional<std::string> RaceCheck::check() {
  if (running_check == nullptr || is_probing()) return std::nullopt;
  finish_atomic();
  if (team_->copy_is_stale && indexed_.empty() && !race_) return std::nullopt;
  for (const Element& element : indexed_) {
    if (element.pool == nullptr || check_if_changed(element)) continue;
    ScratchAccess access = access_now(ScratchAccess::indexed);
    access.site = element.site;
    const std::size_t bytes = element.is_scalar ? 1 : std::min(element.bytes, most_element_bytes);
    for (std::size_t byte = 0; byte < bytes; ++byte) {
      access.offset = byte;
      check_index(*element.pool, element.offset + byte, access);
    }
  }
  indexed_.clear();
  for (Pool& pool : team_->pools) {
    if (!team_->copy_is_stale) check_changes(pool, 0, std::min(pool.bytes, compared_bytes));
  }
  if (is_probing()) race_.reset();  // A probe has just forked, and its block must go on.
  return std::exchange(race_, std::nullopt);
}

void* RaceCheck::index(Site site, char* element, std::size_t bytes, bool is_scalar) {
  if (is_probing()) return probe_.redirect(site, element, bytes);
  Pool* const pool = pool_of(element, bytes);
  if (pool == nullptr) return element;
  finish_atomic();
  const auto offset = static_cast<std::size_t>(element - pool->start);
  if (find_indexed(*pool, offset) != nullptr) return element;
  if (!is_compared(offset, bytes)) std::memcpy(&pool->copy[offset], element, bytes);
  pool->history(offset).place = indexed_.size();
  indexed_.push_back({site, pool, offset, bytes, is_scalar});
  return element;
}

void RaceCheck::atomic(const char* address, std::size_t bytes, bool writes) {
  if (is_probing()) return probe_.before_atomic(address, bytes);
  finish_atomic();
  if (Pool* const pool = pool_of(address, bytes)) {
    const auto offset = static_cast<std::size_t>(address - pool->start);
    if (Element* const element = find_indexed(*pool, offset)) {
      if (!check_if_changed(*element)) sites_before_atomics_.insert(element->site);
      element->pool = nullptr;
    }
    if (is_compared(offset, bytes)) check_changes(*pool, offset, bytes);
    if (writes) {
      check_write(*pool, offset, ScratchAccess::atomic);
      last_atomic_ = {0, pool, offset, bytes, true};
    } else {
      check_index(*pool, offset, access_now(ScratchAccess::atomic));
    }
  }
  // A fence and then an atomic write is how a thread gives up a lock, or raises a flag.
  if (writes && has_fenced_[thread_]) {
    has_fenced_[thread_] = false;
    const std::optional<Element> this_atomic = std::exchange(last_atomic_, std::nullopt);
    race_ = check();
    last_atomic_ = this_atomic;
    order_.release(thread_);
  }
}

void RaceCheck::buffer(std::uint16_t stamp, const char* start, std::size_t bytes) {
  auto& [first, stop] = team_->buffers.try_emplace(stamp, start, start).first->second;
  first = std::min(first, start);
  stop = std::max(stop, start + bytes);
}

void RaceCheck::allocation(const char* start) {
  Pool* const pool = pool_of(start, 1);
  if (pool != nullptr && (pool->allocations.empty() || pool->allocations.back() < start)) {
    pool->allocations.push_back(start);
  }
}

RaceCheck::Pool* RaceCheck::pool_of(const char* address, std::size_t bytes) {
  for (Pool& pool : team_->pools) {
    if (address >= pool.start && address + bytes <= pool.start + pool.bytes) return &pool;
  }
  return nullptr;
}

RaceCheck::Element* RaceCheck::find_indexed(const Pool& pool, std::size_t offset) {
  const std::size_t place = pool.history(offset).place;
  if (place >= indexed_.size()) return nullptr;
  Element& element = indexed_[place];
  return element.pool == &pool && element.offset == offset ? &element : nullptr;
}

ScratchAccess RaceCheck::access_now(ScratchAccess::Kind kind) const {
  return {0, turns_[thread_], 0, order_.now(), static_cast<std::uint64_t>(thread_), kind};
}

inline bool RaceCheck::is_concurrent(const Pool& pool, const ScratchAccess& earlier) const {
  return earlier.time >= pool.since && order_.is_concurrent(earlier, thread_);
}

void RaceCheck::remember(const Pool& pool, Recent& recent, const ScratchAccess& access) const {
  const auto distance = [&](const ScratchAccess& earlier) {
    return is_concurrent(pool, earlier) ? AccessOrder::distance(earlier.thread, thread_) : 0;
  };
  if (distance(recent.last) > distance(recent.farthest)) recent.farthest = recent.last;
  recent.last = access;
}

ElementUse::Kind RaceCheck::use_of(const Pool& pool, std::size_t offset,
                                   const ScratchAccess& access, ElementUse::Kind harmless) {
  constexpr ElementUse::Kind none = ElementUse::Kind::none;
  if (access.kind != ScratchAccess::indexed) return ElementUse::Kind::reads;
  const auto [entry, is_new] = uses_.try_emplace(Site{access.site});
  ElementUse& use = entry->second;
  // Of a struct's members, only the first that it touches is known.
  const auto kind = [&] { return use.offset == access.offset ? use.kind : none; };
  // An expression may do something else for another thread, so no report rests on an old answer.
  if (is_new || (kind() != none && kind() != harmless)) {
    use = probe_.use_of(access, pool.start + offset);
    if (!is_new && kind() == none) use = {};  // Or it could be probed without end.
  }
  return kind();
}

void RaceCheck::refresh_copies() {
  for (Pool& pool : team_->pools) {
    std::copy_n(pool.start, std::min(pool.bytes, compared_bytes), pool.copy.begin());
  }
  team_->copy_is_stale = false;
}

/// Whether the copy has these bytes as they were when the turn began.
bool RaceCheck::is_compared(std::size_t offset, std::size_t bytes) const {
  return offset + bytes <= compared_bytes && !team_->copy_is_stale;
}

void RaceCheck::finish_atomic() {
  if (!last_atomic_) return;
  Pool& pool = *last_atomic_->pool;
  const std::size_t offset = last_atomic_->offset;
  std::memcpy(&pool.copy[offset], pool.start + offset, last_atomic_->bytes);
  last_atomic_.reset();
}

bool RaceCheck::check_if_changed(const Element& element) {
  Pool& pool = *element.pool;
  char* const copy = &pool.copy[element.offset];
  if (std::memcmp(copy, pool.start + element.offset, element.bytes) == 0) return false;
  if (element.is_scalar) {
    check_write(pool, element.offset, ScratchAccess::wrote);
    std::memcpy(copy, pool.start + element.offset, element.bytes);
  } else {
    check_changes(pool, element.offset, element.bytes);
  }
  return true;
}

void RaceCheck::check_changes(Pool& pool, std::size_t offset, std::size_t bytes) {
  if (bytes == 0 || std::memcmp(&pool.copy[offset], pool.start + offset, bytes) == 0) return;
  // Halving leaves the search to memcmp, which is fast in any build.
  if (bytes > 16) {
    check_changes(pool, offset, bytes / 2);
    check_changes(pool, offset + bytes / 2, bytes - bytes / 2);
    return;
  }
  for (std::size_t byte = offset; byte < offset + bytes; ++byte) {
    if (pool.copy[byte] != pool.start[byte]) check_write(pool, byte, ScratchAccess::wrote);
    pool.copy[byte] = pool.start[byte];
  }
}

void RaceCheck::check_write(Pool& pool, std::size_t offset, ScratchAccess::Kind kind) {
  History& history = pool.history(offset);
  const ScratchAccess mine = access_now(kind);
  const bool is_atomic = kind == ScratchAccess::atomic;
  if (is_concurrent(pool, history.write)) report(pool, offset, mine, history.write);
  for (const ScratchAccess& other : {history.atomic_writes.last, history.atomic_writes.farthest}) {
    if (!is_atomic && is_concurrent(pool, other)) report(pool, offset, mine, other);
  }
  for (ScratchAccess other : {history.reads.last, history.reads.farthest}) {
    if (race_ || !is_concurrent(pool, other)) continue;
    if (is_atomic &&
        (other.kind == ScratchAccess::atomic || sites_before_atomics_.contains(other.site))) {
      continue;
    }
    const ElementUse::Kind use = use_of(pool, offset, other);
    if (use == ElementUse::Kind::writes) other.kind = ScratchAccess::wrote;
    if (use != ElementUse::Kind::none) report(pool, offset, mine, other);
  }
  if (is_atomic) {
    remember(pool, history.atomic_writes, mine);
  } else {
    history.write = mine;
  }
}

void RaceCheck::check_index(Pool& pool, std::size_t offset, const ScratchAccess& access) {
  History& history = pool.history(offset);
  if (!race_ && is_concurrent(pool, history.write)) {
    // Threads may all write one value, as a thread's lanes do outside a vector loop, and each may
    // then read it.
    const std::pair key(thread_ / static_cast<int>(shape_.x), pool.start + offset);
    const auto rewrite = rewrites_.find(key);
    if (rewrite == rewrites_.end() || rewrite->second < history.write.time) {
      const ElementUse::Kind use = use_of(pool, offset, access, ElementUse::Kind::writes);
      if (use == ElementUse::Kind::reads) report(pool, offset, access, history.write);
      if (use == ElementUse::Kind::writes) rewrites_[key] = order_.now();
    }
  }
  for (const ScratchAccess& other : {history.atomic_writes.last, history.atomic_writes.farthest}) {
    if (race_ || access.kind == ScratchAccess::atomic || !is_concurrent(pool, other) ||
        sites_before_atomics_.contains(access.site)) {
      continue;
    }
    const ElementUse::Kind use = use_of(pool, offset, access);
    ScratchAccess mine = access;
    if (use == ElementUse::Kind::writes) mine.kind = ScratchAccess::wrote;
    if (use != ElementUse::Kind::none) report(pool, offset, mine, other);
  }
  remember(pool, history.reads, access);
}

void RaceCheck::report(const Pool& pool, std::size_t offset, const ScratchAccess& mine,
                       const ScratchAccess& other) {
  if (race_) return;
  constexpr const char* verbs[] = {"read", "wrote", "used an atomic on"};
  const auto id = static_cast<unsigned>(other.thread);
  std::string thread = format_text("thread %u", id / shape_.x % shape_.y);
  if (shape_.x > 1) thread += format_text(", lane %u", id % shape_.x);
  race_ = format_text(
      "a race in scratch: it %s %s, and %s %s it with no barrier in between. Add a team_barrier, "
      "or use single or atomics.",
      verbs[mine.kind], describe(pool, offset).c_str(), thread.c_str(), verbs[other.kind]);
}

std::string RaceCheck::describe(const Pool& pool, std::size_t offset) const {
  const char* const byte = pool.start + offset;
  const int level = &pool == &team_->pools[0] ? 0 : 1;
  // Buffers of different phases share bytes.
  std::string text;
  const std::scoped_lock lock(buffer_names().mutex);
  for (const auto& [stamp, range] : team_->buffers) {
    if (byte < range.first || byte >= range.second) continue;
    text += format_text("%sthe buffer %s", text.empty() ? "" : " and of ",
                        in_quotes(buffer_names().by_stamp[stamp]).c_str());
  }
  const auto number = std::ranges::upper_bound(pool.allocations, byte) - pool.allocations.begin();
  if (text.empty() && number > 0) text = format_text("allocation %td", number);
  return format_text("byte %zu of level %d", offset, level) +
         (text.empty() ? "" : " (part of " + text + ")");
}

[[gnu::noinline]] void* note_element(const volatile void* element, std::size_t bytes,
                                     bool is_scalar) {
  void* const address = const_cast<void*>(element);
  if (running_check == nullptr) return address;
  const Site site = reinterpret_cast<Site>(__builtin_return_address(0)) % (Site{1} << site_bits);
  return running_check->index(site, static_cast<char*>(address), bytes, is_scalar);
}

void note_atomic(const void* address, std::size_t bytes, bool writes) {
  if (running_check == nullptr) return;
  running_check->atomic(static_cast<const char*>(address), bytes, writes);
}

void note_fence() {
  if (running_check != nullptr) running_check->fence();
}

void note_buffer(std::uint16_t stamp, const volatile void* start, std::size_t bytes) {
  if (running_check == nullptr) return;
  running_check->buffer(stamp, static_cast<char*>(const_cast<void*>(start)), bytes);
}

void name_buffer(std::uint16_t stamp, std::string_view name) {
  const std::scoped_lock lock(buffer_names().mutex);
  buffer_names().by_stamp[stamp] = name;
}

void note_allocation(const void* start) {
  if (running_check != nullptr) running_check->allocation(static_cast<const char*>(start));
}

}  // namespace cohort::detail::emulated
