// The levels of a team, and the checked build's test for collectives in divergent code.
#pragma once

#include <cohort/core/base/error.hpp>

#include <cstdint>

namespace cohort::detail {

/// Who shares a nested loop: a team's threads, one thread's lanes, or every lane of the team.
enum class Level : std::uint8_t { threads, lanes, all };

#if COHORT_CHECKS

/// Whether a team's threads, or one thread's lanes, have diverged in a nested loop or single.
class Nesting {
 public:
  /// Stops the kernel if the members of `level`, all of which must make `call`, have diverged.
  COHORT_FUNCTION void require_converged(Level level, const char* call) const {
    if (!diverged_->lanes && !(diverged_->threads && level != Level::lanes)) return;
    COHORT_STOP_KERNEL(
        "cohort: %s needs %s, but it is inside a nested loop or a single, where they diverge. "
        "Move it outside.\n",
        call, level == Level::lanes ? "all the lanes of its thread" : "the whole team");
  }

 private:
  friend class DivergentScope;
  struct Diverged {
    bool threads = false;
    bool lanes = false;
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
    diverged_ = {diverged_.threads || level != Level::lanes, level != Level::threads};
  }
  DivergentScope(const DivergentScope&) = delete;
  DivergentScope& operator=(const DivergentScope&) = delete;
  COHORT_FUNCTION ~DivergentScope() { diverged_ = before_; }

 private:
  Nesting::Diverged& diverged_;
  Nesting::Diverged before_;
};

#else

struct Nesting {
  COHORT_FORCEINLINE void require_converged(Level /*level*/, const char* /*call*/) const {}
};

struct DivergentScope {
  COHORT_FORCEINLINE DivergentScope(const Nesting& /*nesting*/, Level /*level*/,
                                    const char* /*call*/) {}
};

#endif

}  // namespace cohort::detail
