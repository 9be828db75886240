// The generators: Vigna's xorshift64* and xorshift1024*, Doty-Humphrey's SFC64, and Salmon et al.'s
// Philox4x32-10.
#pragma once

#include <cohort/algorithms/random/draws.hpp>

#include <cstdint>

namespace cohort {
namespace detail {

/// Output number `index` of SplitMix64. For one seed, different indices give different words.
COHORT_FORCEINLINE std::uint64_t split_mix(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = seed + (index + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31);
}

template <class Generator>
class RandomPool;

/// What the generators that a pool hands out share.
template <class Generator>
class PooledDraws : public RandomDraws<Generator> {
  friend RandomDraws<Generator>;
  friend RandomPool<Generator>;

  /// The high bits of these generators are the best.
  COHORT_FORCEINLINE std::uint32_t next32() {
    return static_cast<std::uint32_t>(this->urand64() >> 32);
  }

  /// The counter that free_state advances; null unless the state was asked for by number.
  std::uint64_t* counter_ = nullptr;
};

}  // namespace detail

template <class Device = DefaultExecutionSpace>
class Random_XorShift64 : public detail::PooledDraws<Random_XorShift64<Device>> {
 public:
  using device_type = Device;

  /// A state of zero would stay zero, so another takes its place.
  COHORT_FORCEINLINE Random_XorShift64(std::uint64_t state, int /*state_index*/ = 0)
      : state_(state != 0 ? state : 0x9E3779B97F4A7C15U) {}

 private:
  friend detail::RandomDraws<Random_XorShift64>;

  COHORT_FORCEINLINE std::uint64_t next64() {
    state_ ^= state_ >> 12;
    state_ ^= state_ << 25;
    state_ ^= state_ >> 27;
    return state_ * 2685821657736338717U;
  }

  std::uint64_t state_;
};

template <class Device = DefaultExecutionSpace>
class Random_XorShift1024 : public detail::PooledDraws<Random_XorShift1024<Device>> {
 public:
  using device_type = Device;

  /// The state is SplitMix64's first 16 outputs. Each is made when a draw first needs it, since
  /// most generators from a pool are short-lived.
  COHORT_FORCEINLINE explicit Random_XorShift1024(std::uint64_t seed)
      : seed_(seed), last_(detail::split_mix(seed, 0)), unmade_(15) {
    COHORT_IF_ON_HOST((ring_ = {};))
    ring_.words[0] = last_;
  }

  /// Not every word may be zero.
  COHORT_FUNCTION explicit Random_XorShift1024(const std::uint64_t (&state)[16]) : last_(state[0]) {
    for (int i = 0; i < 16; ++i) ring_.words[i] = state[i];
  }

 private:
  friend detail::RandomDraws<Random_XorShift1024>;

  COHORT_FORCEINLINE std::uint64_t next64() {
    place_ = (place_ + 1) & 15;
    std::uint64_t word =
        place_ - 1 < unmade_ ? detail::split_mix(seed_, place_) : ring_.words[place_];
    if (place_ == 0) unmade_ = 0;
    word ^= word << 31;
    last_ ^= word ^ (word >> 11) ^ (last_ >> 30);
    ring_.words[place_] = last_;
    return last_ * 1181783497276652981U;
  }

  struct Ring {
    std::uint64_t words[16];
  };

  /// Left unset on a GPU, where zeroing it would double the traffic of a generator's first draws.
  Ring ring_;
  std::uint64_t seed_ = 0;
  /// The word at `place_`.
  std::uint64_t last_;
  unsigned place_ = 0;
  /// 15 on the first way round a ring that was seeded with one word, and 0 otherwise.
  unsigned unmade_ = 0;
};

template <class Device>
class Random_SFC64_Pool;

/// The "small fast chaotic" generator. Its counter gives it a period of at least 2^64.
template <class Device = DefaultExecutionSpace>
class Random_SFC64 : public detail::PooledDraws<Random_SFC64<Device>> {
 public:
  using device_type = Device;
  using pool_type = Random_SFC64_Pool<Device>;

  /// SplitMix64 fills the state from `seed`, so the first draws need not be thrown away.
  COHORT_FORCEINLINE explicit Random_SFC64(std::uint64_t seed)
      : Random_SFC64(detail::split_mix(seed, 0), detail::split_mix(seed, 1), seed, 1) {}

  COHORT_FORCEINLINE Random_SFC64(std::uint64_t a, std::uint64_t b, std::uint64_t c,
                                  std::uint64_t count)
      : a_(a), b_(b), c_(c), count_(count) {}

  /// Whether the two will give the same numbers.
  COHORT_FORCEINLINE bool operator==(const Random_SFC64& other) const {
    return a_ == other.a_ && b_ == other.b_ && c_ == other.c_ && count_ == other.count_;
  }

 private:
  friend detail::RandomDraws<Random_SFC64>;

  COHORT_FORCEINLINE std::uint64_t next64() {
    const std::uint64_t result = a_ + b_ + count_++;
    a_ = b_ ^ (b_ >> 11);
    b_ = c_ + (c_ << 3);
    c_ = (c_ << 24 | c_ >> 40) + result;
    return result;
  }

  std::uint64_t a_;
  std::uint64_t b_;
  std::uint64_t c_;
  std::uint64_t count_;
};

/// A stream of numbers that depends on a seed and an index alone. It costs nothing to construct and
/// needs no pool, so a kernel makes one from its loop index.
class Random_Philox4x32 : public detail::RandomDraws<Random_Philox4x32> {
 public:
  /// The key is `seed`, and the counter is {block, index}, each with its low word first. The stream
  /// starts at `block`, and a block is 128 bits.
  COHORT_FORCEINLINE explicit Random_Philox4x32(std::uint64_t seed, std::uint64_t index = 0,
                                                std::uint64_t block = 0)
      : seed_(seed), index_(index), block_(block) {}

  COHORT_FORCEINLINE std::uint64_t seed() const { return seed_; }
  COHORT_FORCEINLINE std::uint64_t index() const { return index_; }

 private:
  friend RandomDraws;

  COHORT_FORCEINLINE std::uint32_t next32() {
    if (words_left_ == 0) make_block();
    --words_left_;
    // Shifting, not indexing, keeps the words in a GPU's registers.
    const std::uint32_t word = words_[0];
    for (int i = 0; i < 3; ++i) words_[i] = words_[i + 1];
    return word;
  }

  COHORT_FORCEINLINE std::uint64_t next64() {
    const std::uint64_t first = next32();
    return first | std::uint64_t{next32()} << 32;
  }

  COHORT_FORCEINLINE static std::uint32_t low(std::uint64_t x) { return x & UINT32_MAX; }
  COHORT_FORCEINLINE static std::uint32_t high(std::uint64_t x) { return x >> 32; }

  COHORT_FORCEINLINE void make_block() {
    words_[0] = low(block_);
    words_[1] = high(block_);
    words_[2] = low(index_);
    words_[3] = high(index_);
    COHORT_DEVICE_UNROLL(10)
    for (std::uint32_t round = 0; round < 10; ++round) {
      const std::uint64_t first = std::uint64_t{0xD2511F53U} * words_[0];
      const std::uint64_t second = std::uint64_t{0xCD9E8D57U} * words_[2];
      words_[0] = high(second) ^ words_[1] ^ (low(seed_) + round * 0x9E3779B9U);
      words_[1] = low(second);
      words_[2] = high(first) ^ words_[3] ^ (high(seed_) + round * 0xBB67AE85U);
      words_[3] = low(first);
    }
    ++block_;
    words_left_ = 4;
  }

  std::uint64_t seed_;
  std::uint64_t index_;
  std::uint64_t block_;
  std::uint32_t words_[4] = {};
  int words_left_ = 0;
};

}  // namespace cohort
