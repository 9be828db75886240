// UniqueToken: small numbers that running threads borrow, to index data of their own.
#pragma once

#include <cohort/backends/services/services.hpp>
#include <cohort/containers/errors.hpp>
#include <cohort/containers/token/token_flags.hpp>

#include <climits>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace cohort {

/// All Global objects of a space lend the same tokens.
enum class UniqueTokenScope : std::uint8_t { Instance, Global };

/// Lends the numbers from 0 to `size() - 1` to the threads of kernels on `Space`. No two threads
/// hold the same one at once. Copies lend the same tokens.
template <class Space = DefaultExecutionSpace, UniqueTokenScope Scope = UniqueTokenScope::Instance>
class UniqueToken {
 public:
  using execution_space = Space;
  using size_type = int;

  /// A token for each thread that can run at once.
  UniqueToken(const Space& space = {}) {
    if constexpr (Scope == UniqueTokenScope::Global) {
      const auto make = [&] { return UniqueToken<Space>(space).flags_; };
      flags_ = detail::global_token_flags(Space::name(), device_of(space), make);
    } else {
      *this = UniqueToken(space.concurrency(), space);
    }
  }

  /// Throws unless `count` is from 1 to INT_MAX.
  UniqueToken(std::size_t count, [[maybe_unused]] const Space& space = {})
    requires(Scope == UniqueTokenScope::Instance)
  {
    const std::size_t size = detail::checked_count("a UniqueToken's size", count, 1, INT_MAX);
    flags_.count = static_cast<unsigned>(size);
    if constexpr (on_gpu) {
      using Memory = typename Space::memory_space;
      const View<Flag*, Memory> flags(
          view_alloc(Memory::on_device(space.device_id()), "cohort::UniqueToken"), size);
      flags_.owner = detail::ViewAccess::state(flags).owner;
      flags_.data = flags.data();
      flags_.step = detail::token_step(flags_.count);
    } else {
      const detail::NewAllocation flags =
          detail::allocate_words("cohort::UniqueToken", size * detail::padded_word_stride(size));
      flags_.owner = detail::Owner(flags.record);
      flags_.data = flags.data;
    }
  }

  COHORT_FORCEINLINE int size() const { return static_cast<int>(flags_.count); }

  /// Waits until a token is free, and sees what its last holder wrote. A thread holds one at a
  /// time.
  COHORT_FORCEINLINE int acquire() const {
    if constexpr (!on_gpu)
      COHORT_IF_ON_HOST((return detail::acquire_host_token(flags(), flags_.count);))
    return acquire_on_gpu();
  }

  COHORT_FORCEINLINE void release(int token) const {
    if constexpr (!on_gpu) {
      COHORT_IF_ON_HOST((const std::size_t at = token * detail::padded_word_stride(flags_.count);
                         return __atomic_store_n(flags() + at, 0, __ATOMIC_RELEASE);))
    }
    cohort::store_fence();
    cohort::atomic_store(flags() + token, Flag{0});
  }

 private:
  static int device_of([[maybe_unused]] const Space& space) {
    if constexpr (detail::runs_on_gpu<Space>) {
      return space.device_id();
    } else {
      return 0;
    }
  }

  template <class, UniqueTokenScope>
  friend class UniqueToken;

  static constexpr bool on_gpu = detail::runs_on_gpu<Space>;
  using Flag = std::conditional_t<on_gpu, unsigned, std::uint64_t>;

  COHORT_FORCEINLINE Flag* flags() const { return static_cast<Flag*>(flags_.data); }

  COHORT_FUNCTION int acquire_on_gpu() const {
    unsigned token = 0;
    if constexpr (on_gpu) {
      const unsigned count = flags_.count;
      token = detail::thread_slot() % count;
      for (unsigned round = 1;; ++round) {
        bool won = false;
        for (unsigned left = count; left > 0 && !won; --left) {
          won = cohort::atomic_exchange(flags() + token, 1U) == 0;
          if (!won) token = token + flags_.step - (token + flags_.step >= count ? count : 0);
        }
        if (!detail::anyone_waits(!won)) break;
        // Lanes in lockstep take their tokens all or none, or two warps could each hold a part.
        if (won) cohort::atomic_store(flags() + token, 0U);
        detail::let_others_run(round);
      }
      cohort::load_fence();
    }
    return static_cast<int>(token);
  }

  detail::TokenFlags flags_;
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
    team.team_barrier();  // Lets every thread see what the last holder wrote.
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
