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
  COHORT_FUNCTION void require_whole(Level level, const char* call) const {
    if (!apart_->lanes && !(apart_->threads && level != Level::lanes)) return;
    COHORT_STOP_KERNEL(
        "cohort: %s needs %s, but it is inside a nested loop or a single that has parted them. "
        "Move it outside.\n",
        call, level == Level::lanes ? "all the lanes of its thread" : "the whole team");
  }

 private:
  friend class DivergentScope;
  struct Apart {
    bool threads = false;
    bool lanes = false;
  };
  Apart own_;
  /// Copies of a team handle point to the state of the one that the launch made.
  Apart* apart_ = &own_;
};

/// Parts the members of a level for as long as it lives.
class DivergentScope {
 public:
  COHORT_FUNCTION DivergentScope(const Nesting& nesting, Level level, const char* call)
      : apart_(*nesting.apart_), before_(apart_) {
    nesting.require_whole(level, call);
    apart_ = {apart_.threads || level != Level::lanes, level != Level::threads};
  }
  DivergentScope(const DivergentScope&) = delete;
  DivergentScope& operator=(const DivergentScope&) = delete;
  COHORT_FUNCTION ~DivergentScope() { apart_ = before_; }

 private:
  Nesting::Apart& apart_;
  Nesting::Apart before_;
};

#else

struct Nesting {
  COHORT_FORCEINLINE void require_whole(Level /*level*/, const char* /*call*/) const {}
};

struct DivergentScope {
  COHORT_FORCEINLINE DivergentScope(const Nesting& /*nesting*/, Level /*level*/,
                                    const char* /*call*/) {}
};

#endif

}  // namespace cohort::detail
