// Who takes part in a call inside a team, and a checked build's test that all of them are there.
#pragma once

#include <cohort/core/base/error.hpp>

#include <cstdint>

namespace cohort::detail {

/// Who shares a nested loop: a team's threads, one thread's lanes, or every lane of the team.
enum class Level : std::uint8_t { threads, lanes, all };

#if COHORT_CHECKS

/// Whether a thread's team mates, or its own lanes, are at other iterations of a nested loop.
class Nesting {
 public:
  /// `call` needs all the members of `level`.
  COHORT_FUNCTION void require_converged(Level level, const char* call) const {
    if (!diverged_->lanes && !(diverged_->threads && level != Level::lanes)) return;
    COHORT_STOP_KERNEL(
        "cohort: %s needs %s, but it is inside a nested loop or a single that has parted them. "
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

/// Parts the members of a level for as long as it lives.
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
