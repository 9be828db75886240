#include <cohort/core/md/walk_search.hpp>

#include <cohort/core/tuning/tuning_key.hpp>

#include <algorithm>

namespace cohort::detail {

WalkSearch::WalkSearch(Walk first, int rank, Neighbours neighbours, double noise)
    : rank_(rank), neighbours_(neighbours), noise_(noise), entries_{{first}} {
  add_neighbours();
}

std::optional<Walk> WalkSearch::next() const {
  if (trials_ >= most_trials) return std::nullopt;
  for (const Entry& entry : entries_) {
    if (beats_best(entry)) return entries_[best_].trials < 2 ? best() : entry.walk;
  }
  const auto untried = std::ranges::find(entries_, 0, &Entry::trials);
  return untried != entries_.end() ? std::optional(untried->walk) : std::nullopt;
}

void WalkSearch::record(Walk walk, double seconds) {
  ++trials_;
  const auto entry = std::ranges::find(entries_, walk, &Entry::walk);
  entry->seconds = std::min(entry->seconds, seconds);
  ++entry->trials;

  // A narrow win is believed only when both walks have been timed twice.
  constexpr double clear_win = 1.5;
  const Entry& best = entries_[best_];
  const bool is_sure =
      best.seconds > clear_win * entry->seconds || std::min(best.trials, entry->trials) >= 2;
  if (!beats_best(*entry) || !is_sure) return;
  std::erase_if(entries_, [](const Entry& each) { return each.trials == 0; });
  best_ = std::ranges::find(entries_, walk, &Entry::walk) - entries_.begin();
  add_neighbours();
}

bool WalkSearch::beats_best(const Entry& entry) const {
  constexpr double clock_step = 1e-6;
  return entry.seconds < entries_[best_].seconds * (1 - noise_) - clock_step;
}

void WalkSearch::add_neighbours() {
  for (const Walk walk : neighbours_(best(), rank_)) {
    if (std::ranges::count(entries_, walk, &Entry::walk) == 0) entries_.push_back({walk});
  }
}

std::uint64_t walk_key(const TunedKernel& which, const Axis* axes, int rank) {
  Digest digest;
  digest.add(reinterpret_cast<std::uintptr_t>(which.functor))
      .add(reinterpret_cast<std::uintptr_t>(which.tag))
      .add(which.label)
      .add(rank);
  for (int d = 0; d < rank; ++d) digest.add(size_class(axes[d].extent));
  return digest.value();
}

}  // namespace cohort::detail
