// Pools of generators. A pool holds counters, not locked generator states: get_state takes a count
// that nobody else gets, and seeds a generator with its hash. So no thread ever waits, and a new
// pool is a block of zeros.
#pragma once

#include <cohort/algorithms/random/generators.hpp>
#include <cohort/backends/services/services.hpp>

#include <bit>
#include <climits>
#include <cstddef>
#include <cstdint>

namespace cohort {
namespace detail {

/// A GPU pool has a counter for each thread of a flat kernel up to this size.
inline constexpr unsigned gpu_pool_threads = 1U << 18;

/// Where a pool's counters lie: first those of the threads, then those of the numbered states.
struct PoolLayout {
  /// On a host, the word that says which launch is using the threads' own counters. It lies in the
  /// first thread's padding, on a cache line that nobody else writes.
  static constexpr unsigned claim = 8;

  /// One less than the number of threads' counters, which is a power of two.
  unsigned thread_mask = 0;
  /// Counters lie this many words apart, so that host threads share no cache line.
  unsigned thread_stride = 1;
  unsigned state_stride = 1;
  std::uint64_t states = 0;

  /// Throws unless there are from 1 to INT_MAX states.
  static PoolLayout of(bool on_gpu, int concurrency, std::uint64_t states) {
    if (states < 1 || states > INT_MAX) {
      fail("cohort: a random pool was asked for %td states, but must have from 1 to %d.",
           static_cast<std::ptrdiff_t>(states), INT_MAX);
    }
    if (on_gpu) return {gpu_pool_threads - 1, 1, 1, states};
    return {std::bit_ceil<unsigned>(concurrency) - 1, padded_words, padded_word_stride(states),
            states};
  }

  /// The word of a numbered state's counter. That of number `states` is the end.
  COHORT_FORCEINLINE std::size_t place_of(std::size_t state) const {
    return (std::size_t{thread_mask} + 1) * thread_stride + state * state_stride;
  }
};

/// In a kernel, `get_state` gives a generator and `free_state` takes it back. Copies of a pool
/// share its counters. A constructor throws unless `states` is from 1 to INT_MAX.
template <class Generator>
class RandomPool {
 public:
  using generator_type = Generator;
  using device_type = typename Generator::device_type::device_type;
  using execution_space = typename device_type::execution_space;

  RandomPool() = default;
  RandomPool(std::uint64_t seed) : RandomPool(seed, execution_space().concurrency()) {}
  RandomPool(std::uint64_t seed, std::uint64_t states) { init(seed, states); }

  /// With an instance, the pool is ready in that instance's order, and nothing waits.
  RandomPool(const execution_space& instance, std::uint64_t seed)
      : RandomPool(instance, seed, instance.concurrency()) {}
  RandomPool(const execution_space& instance, std::uint64_t seed, std::uint64_t states)
      : key_(split_mix(seed, 0)),
        layout_(PoolLayout::of(runs_on_gpu<execution_space>, instance.concurrency(), states)),
        counters_(view_alloc(instance, "cohort::RandomPool"), layout_.place_of(states)) {}

  /// Starts afresh. Copies made earlier carry on as they were.
  void init(std::uint64_t seed, std::uint64_t states) {
    const execution_space instance{};
    *this = RandomPool(instance, seed, states);
    instance.fence();
  }

  /// A generator that no other call gets.
  COHORT_FORCEINLINE Generator get_state() const {
    if (layout_.states == 0) {
      COHORT_STOP_KERNEL("cohort: this random pool has no seed. Construct it with one.\n");
    }
    const auto threads = layout_.thread_mask + 1;
#if !COHORT_DEVICE_PASS
    if constexpr (!runs_on_gpu<execution_space>) {
      // A kernel's thread has the next word to itself, which saves a locked instruction.
      std::uint64_t* const claim = &counters_(PoolLayout::claim);
      const int own = cached_thread_rank(claim, static_cast<int>(threads));
      if (own >= 0) {
        return Generator(split_mix(
            key_, (2 * counters_(own * layout_.thread_stride + 1)++ + 1) * threads + own));
      }
    }
#endif
    // Threads that get the same number share a counter, which is safe but not repeatable.
    const unsigned which = repeatable_thread_number() & layout_.thread_mask;
    const std::uint64_t count = cohort::atomic_fetch_inc(&counters_(which * layout_.thread_stride));
    return Generator(split_mix(key_, 2 * count * threads + which));
  }

  /// The same generator, until it is given to free_state.
  COHORT_FORCEINLINE Generator get_state(int state) const {
    // These seeds count down from the top, away from the threads' own.
    return numbered_state(state, [&](std::uint64_t uses) {
      return Generator(split_mix(key_, ~(uses * layout_.states + state)));
    });
  }

  COHORT_FORCEINLINE void free_state(const Generator& generator) const {
    if (generator.counter_ != nullptr) cohort::atomic_inc(generator.counter_);
  }

 protected:
  /// The generator that `make` gives for the number of times that `state` has been freed.
  template <class Make>
  COHORT_FORCEINLINE Generator numbered_state(int state, const Make& make) const {
    if (state < 0 || static_cast<std::uint64_t>(state) >= layout_.states) {
      COHORT_STOP_KERNEL(
          "cohort: get_state(%d) on a random pool of %d states. Construct it with more.\n", state,
          static_cast<int>(layout_.states));
    }
    std::uint64_t* const counter = &counters_(layout_.place_of(state));
    Generator generator = make(cohort::atomic_load(counter));
    generator.counter_ = counter;
    return generator;
  }

  /// Whether the two have the same seed and size, and have been used alike. It waits for all work.
  bool has_state_of(const RandomPool& other) const {
    if (key_ != other.key_ || layout_.states != other.layout_.states) return false;
    cohort::fence();
    const auto a = cohort::create_mirror_view_and_copy(HostSpace(), counters_);
    const auto b = cohort::create_mirror_view_and_copy(HostSpace(), other.counters_);
    for (std::size_t i = 0; i < a.size() && i < b.size(); ++i) {
      const bool is_claim = !runs_on_gpu<execution_space> && i == PoolLayout::claim;
      if (!is_claim && a(i) != b(i)) return false;
    }
    return a.size() == b.size();
  }

 private:
  std::uint64_t key_ = 0;
  PoolLayout layout_;
  View<std::uint64_t*, device_type> counters_;
};

}  // namespace detail

template <class Device = DefaultExecutionSpace>
class Random_XorShift64_Pool : public detail::RandomPool<Random_XorShift64<Device>> {
 public:
  using detail::RandomPool<Random_XorShift64<Device>>::RandomPool;
};

template <class Device = DefaultExecutionSpace>
class Random_XorShift1024_Pool : public detail::RandomPool<Random_XorShift1024<Device>> {
 public:
  using detail::RandomPool<Random_XorShift1024<Device>>::RandomPool;
};

/// Its numbered states can be shared out: state i of a pool with a `first_state` is state
/// `first_state + i` of any other with the same seed, whatever their sizes and devices.
template <class Device = DefaultExecutionSpace>
class Random_SFC64_Pool : public detail::RandomPool<Random_SFC64<Device>> {
  using Base = detail::RandomPool<Random_SFC64<Device>>;
  using Instance = typename Device::execution_space;

 public:
  Random_SFC64_Pool() = default;
  Random_SFC64_Pool(std::uint64_t seed) : Random_SFC64_Pool(seed, Instance().concurrency()) {}
  Random_SFC64_Pool(std::uint64_t seed, std::uint64_t states)
      : Random_SFC64_Pool(seed, 0, states) {}
  Random_SFC64_Pool(std::uint64_t seed, std::uint64_t first_state, std::uint64_t states)
      : Base(detail::split_mix(seed, first_state), states), seed_(seed), first_(first_state) {}

  Random_SFC64_Pool(const Instance& instance, std::uint64_t seed)
      : Random_SFC64_Pool(instance, seed, instance.concurrency()) {}
  Random_SFC64_Pool(const Instance& instance, std::uint64_t seed, std::uint64_t states)
      : Random_SFC64_Pool(instance, seed, 0, states) {}
  Random_SFC64_Pool(const Instance& instance, std::uint64_t seed, std::uint64_t first_state,
                    std::uint64_t states)
      : Base(instance, detail::split_mix(seed, first_state), states),
        seed_(seed),
        first_(first_state) {}

  void init(std::uint64_t seed, std::uint64_t states) { *this = Random_SFC64_Pool(seed, states); }

  COHORT_FORCEINLINE Random_SFC64<Device> get_state() const { return Base::get_state(); }

  COHORT_FORCEINLINE Random_SFC64<Device> get_state(int state) const {
    return this->numbered_state(state, [&](std::uint64_t uses) {
      // Each word depends on one more of the three numbers, so no two states are the same.
      const std::uint64_t c = detail::split_mix(seed_, 0);
      const std::uint64_t a = detail::split_mix(c, first_ + state);
      return Random_SFC64<Device>(a, detail::split_mix(a, uses), c, 1);
    });
  }

  /// Whether the two will give the same numbers. It waits for all work.
  bool operator==(const Random_SFC64_Pool& other) const {
    return seed_ == other.seed_ && first_ == other.first_ && this->has_state_of(other);
  }

 private:
  std::uint64_t seed_ = 0;
  std::uint64_t first_ = 0;
};

// Constructors that are inherited take no part in deduction.
template <class... Arguments>
Random_XorShift64_Pool(std::uint64_t, Arguments...) -> Random_XorShift64_Pool<>;
template <class... Arguments>
Random_XorShift1024_Pool(std::uint64_t, Arguments...) -> Random_XorShift1024_Pool<>;

}  // namespace cohort
