// The levels of a team, and the test for collectives in divergent code.
#pragma once

#include <cohort/core/base/error.hpp>

#include <cstdint>

namespace cohort::detail {

/// Who shares a nested loop: a team's threads, one thread's lanes, or every lane of the team.
enum class Level : std::uint8_t { threads, lanes, all };

#if COHORT_TEAM_CHECKS

/// Whether a team's threads, or one thread's lanes, have diverged in a nested loop or single.
class Nesting {
 public:
  /// Stops the kernel if the members of `level`, all of which must make `call`, have diverged.
  /// Kokkos programs get away with some such calls in loops, so only the checked build is strict.
  COHORT_FUNCTION void require_converged(Level level, const char* call) const {
    require(level, call, COHORT_CHECKS);
  }

  /// The same for a call that Kokkos lacks, and so always strict.
  COHORT_FUNCTION void require_whole_team(const char* call) const {
    require(Level::threads, call, true);
  }

 private:
  COHORT_FUNCTION void require(Level level, const char* call, bool is_strict) const {
    if (diverged_->items && level != Level::lanes) {
      COHORT_STOP_KERNEL(
          "cohort: %s needs the whole team, but it is inside for_items, whose items are "
          "independent. End the for_items before it, and keep values in a per_item.\n",
          call);
    }
    if (!is_strict || !(diverged_->lanes || (diverged_->threads && level != Level::lanes))) return;
    COHORT_STOP_KERNEL(
        "cohort: %s needs %s, but it is inside a nested loop or a single, where they diverge. "
        "Move it outside.\n",
        call, level == Level::lanes ? "all the lanes of its thread" : "the whole team");
  }

  friend class DivergentScope;
  friend class ItemScope;
  struct Diverged {
    bool threads = false;
    bool lanes = false;
    bool items = false;
  };
  Diverged own_;
  /// Copies of a team handle point to the state of the one that the launch made.
  Diverged* diverged_ = &own_;
};

/// Marks the members of a level as diverged, for as long as it lives.
class DivergentScope {
 public:
  COHORT_FUNCTION DivergentScope(const Nesting& nesting, Level level, const char* call)
      : diverged_(*nesting.diverged_), before_(diverged_) {
    nesting.require_converged(level, call);
    diverged_.threads = diverged_.threads || level != Level::lanes;
    diverged_.lanes = level != Level::threads;
  }
  DivergentScope(const DivergentScope&) = delete;
  DivergentScope& operator=(const DivergentScope&) = delete;
  COHORT_FUNCTION ~DivergentScope() { diverged_ = before_; }

 private:
  Nesting::Diverged& diverged_;
  Nesting::Diverged before_;
};

/// Marks the team as inside for_items, for as long as it lives.
class ItemScope {
 public:
  COHORT_FUNCTION explicit ItemScope(const Nesting& nesting) : diverged_(*nesting.diverged_) {
    nesting.require_whole_team("for_items");
    diverged_.items = true;
  }
  ItemScope(const ItemScope&) = delete;
  ItemScope& operator=(const ItemScope&) = delete;
  COHORT_FUNCTION ~ItemScope() { diverged_.items = false; }

 private:
  Nesting::Diverged& diverged_;
};

#else

struct Nesting {
  COHORT_FORCEINLINE void require_converged(Level /*level*/, const char* /*call*/) const {}
  COHORT_FORCEINLINE void require_whole_team(const char* /*call*/) const {}
};

struct DivergentScope {
  COHORT_FORCEINLINE DivergentScope(const Nesting& /*nesting*/, Level /*level*/,
                                    const char* /*call*/) {}
};

struct ItemScope {
  COHORT_FORCEINLINE explicit ItemScope(const Nesting& /*nesting*/) {}
};

#endif

}  // namespace cohort::detail
