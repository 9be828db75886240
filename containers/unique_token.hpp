// UniqueToken: small numbers that running threads borrow, to index data of their own.
#pragma once

#include <cohort/backends/host/worker.hpp>
#include <cohort/cohort.hpp>
#include <cohort/containers/errors.hpp>
#include <cohort/containers/waiting.hpp>

#include <climits>
#include <cstddef>
#include <cstdint>

namespace cohort {

/// All Global objects of a space lend the same tokens.
enum class UniqueTokenScope : std::uint8_t { Instance, Global };

template <class Space = DefaultExecutionSpace, UniqueTokenScope Scope = UniqueTokenScope::Instance>
class UniqueToken {
 public:
  using execution_space = Space;
  using size_type = int;

  /// A token for each thread that can run at once.
  UniqueToken([[maybe_unused]] const Space& space = {}) {
    if constexpr (Scope == UniqueTokenScope::Global) {
      static const UniqueToken<Space> shared;
      taken_ = shared.taken_;
      step_ = shared.step_;
    } else {
      *this = UniqueToken(space.concurrency(), space);
    }
  }

  UniqueToken(std::size_t count, const Space& /*space*/ = {})
    requires(Scope == UniqueTokenScope::Instance)
      : taken_("cohort::UniqueToken",
               detail::checked_count("a UniqueToken's size", count, 1, INT_MAX)),
        step_(detail::token_step(static_cast<unsigned>(count))) {}

  COHORT_FORCEINLINE int size() const { return static_cast<int>(taken_.size()); }

  /// Waits until a token is free, and sees what its last holder wrote. A thread holds one at a
  /// time.
  COHORT_FORCEINLINE int acquire() const {
    const int own = own_token();
    return own >= 0 ? own : borrow();
  }

  COHORT_FORCEINLINE void release(int token) const {
    if (own_token() >= 0) return;
    cohort::store_fence();
    cohort::atomic_store(&taken_(token), 0U);
  }

 private:
  template <class, UniqueTokenScope>
  friend class UniqueToken;

  static constexpr bool on_gpu = detail::runs_on_gpu<Space>;

  /// With enough to go round, each host thread keeps one token for the whole kernel.
  COHORT_FORCEINLINE int own_token() const {
#if !COHORT_DEVICE_PASS
    if constexpr (!on_gpu) return detail::worker_number(size());
#endif
    return -1;
  }

  COHORT_FUNCTION int borrow() const {
    const auto count = static_cast<unsigned>(size());
    unsigned token = first_guess() % count;
    for (unsigned round = 1;; ++round) {
      bool won = false;
      for (unsigned left = count; left > 0 && !won; --left) {
        won = cohort::atomic_exchange(&taken_(token), 1U) == 0;
        if (!won) token = token + step_ - (token + step_ >= count ? count : 0);
      }
      if (!detail::anyone_waits(!won)) break;
      // Lanes in lockstep take their tokens all or none, or two warps could each hold a part.
      if (won) cohort::atomic_store(&taken_(token), 0U);
      pause(round);
    }
    cohort::load_fence();
    return static_cast<int>(token);
  }

  COHORT_FORCEINLINE static unsigned first_guess() {
#ifdef COHORT_ENABLE_GPU
    if constexpr (on_gpu) return detail::vendor::thread_seat();
#endif
    return 0;
  }

  COHORT_FORCEINLINE static void pause([[maybe_unused]] unsigned round) {
#ifdef COHORT_ENABLE_GPU
    if constexpr (on_gpu) detail::vendor::let_others_run(round);
#endif
    COHORT_IF_ON_HOST((if constexpr (!on_gpu) detail::yield_host_thread();))
  }

  View<unsigned*, typename Space::memory_space> taken_;
  unsigned step_ = 1;
};

/// Holds a token for as long as it lives.
template <class Space, UniqueTokenScope Scope = UniqueTokenScope::Instance>
class AcquireUniqueToken {
 public:
  using exec_space = Space;
  using token_type = UniqueToken<Space, Scope>;
  using size_type = int;

  COHORT_FUNCTION AcquireUniqueToken(const token_type& tokens)
      : tokens_(tokens), token_(tokens.acquire()) {}
  AcquireUniqueToken(const AcquireUniqueToken&) = delete;
  AcquireUniqueToken& operator=(const AcquireUniqueToken&) = delete;
  COHORT_FUNCTION ~AcquireUniqueToken() { tokens_.release(token_); }

  COHORT_FUNCTION int value() const { return token_; }

 private:
  token_type tokens_;
  int token_;
};

/// One token for a whole team, every thread of which makes and destroys this object.
template <class Policy>
class AcquireTeamUniqueToken {
 public:
  using exec_space = typename Policy::execution_space;
  using token_type = UniqueToken<exec_space>;
  using size_type = int;
  using team_member_type = typename Policy::member_type;

  COHORT_FUNCTION AcquireTeamUniqueToken(const token_type& tokens, const team_member_type& team)
      : tokens_(tokens), team_(team) {
    cohort::single(PerTeam(team), [&](int& token) { token = tokens.acquire(); }, token_);
    team.team_barrier();  // Passes on the leader's sight of what the last holder wrote.
  }
  AcquireTeamUniqueToken(const AcquireTeamUniqueToken&) = delete;
  AcquireTeamUniqueToken& operator=(const AcquireTeamUniqueToken&) = delete;
  COHORT_FUNCTION ~AcquireTeamUniqueToken() noexcept(false) {
    team_.team_barrier();  // Every thread has finished with the token's data.
    cohort::single(PerTeam(team_), [&] { tokens_.release(token_); });
  }

  COHORT_FUNCTION int value() const { return token_; }
  /// It needs no scratch.
  static constexpr std::size_t shmem_size() { return 0; }

 private:
  token_type tokens_;
  const team_member_type& team_;
  int token_ = 0;
};

}  // namespace cohort
