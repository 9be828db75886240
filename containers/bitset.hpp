// A row of bits that threads set, reset and test at once.
#pragma once

#include <cohort/backends/api.hpp>
#include <cohort/containers/errors.hpp>
#include <cohort/core/base/pair.hpp>
#include <cohort/core/bit.hpp>

#include <climits>
#include <cstddef>

namespace cohort {
namespace detail {

/// The bits of a word that stand for positions below `size`. The others may hold anything.
COHORT_FORCEINLINE unsigned bits_in_use(unsigned size, unsigned word) {
  return word < size / 32 ? ~0U : (1U << size % 32) - 1;
}

/// Counts in whole words.
struct CountBits {
  const unsigned* words;
  unsigned size;

  COHORT_FUNCTION void operator()(unsigned word, unsigned& count) const {
    count += cohort::popcount(words[word] & bits_in_use(size, word));
  }
};

/// Allocation options with `label` where they have none.
template <class Options>
Options labelled(Options options, const char* label) {
  static_assert(initializes<Options>, "cohort: this container cannot be WithoutInitializing.");
  if (options.label.empty()) options.label = label;
  return options;
}

}  // namespace detail

/// What a Bitset offers for reading.
template <class Space = DefaultExecutionSpace>
class ConstBitset {
 public:
  using execution_space = typename Space::execution_space;
  using size_type = unsigned;

  COHORT_FORCEINLINE unsigned size() const { return size_; }
  COHORT_FORCEINLINE bool is_allocated() const { return words_.is_allocated(); }

  /// False beyond the size.
  COHORT_FORCEINLINE bool test(std::size_t i) const {
    return i < size_ && (words_(i / 32) >> i % 32 & 1) != 0;
  }

  unsigned count() const {
    unsigned ones = 0;
    const auto space = detail::instance_near<execution_space>(words_.data());
    cohort::parallel_reduce("cohort::Bitset::count",
                            RangePolicy<execution_space, unsigned>(space, 0, words_.size()),
                            detail::CountBits{words_.data(), size_}, ones);
    return ones;
  }

  template <class To, class From>
  friend void deep_copy(const ConstBitset<To>& to, const ConstBitset<From>& from);

 protected:
  View<unsigned*, Space> words_;
  unsigned size_ = 0;
};

/// Starts with all bits clear, and copies share them. The constructor throws above UINT_MAX bits.
/// Members that take a position are for kernels of `Space`, and the others for the host.
template <class Space = DefaultExecutionSpace>
class Bitset : public ConstBitset<Space> {
  using ConstBitset<Space>::words_;
  using ConstBitset<Space>::size_;

 public:
  static constexpr unsigned BIT_SCAN_REVERSE = 1;
  static constexpr unsigned MOVE_HINT_BACKWARD = 2;
  static constexpr unsigned BIT_SCAN_FORWARD_MOVE_HINT_FORWARD = 0;
  static constexpr unsigned BIT_SCAN_REVERSE_MOVE_HINT_FORWARD = 1;
  static constexpr unsigned BIT_SCAN_FORWARD_MOVE_HINT_BACKWARD = 2;
  static constexpr unsigned BIT_SCAN_REVERSE_MOVE_HINT_BACKWARD = 3;

  Bitset() = default;
  Bitset(std::size_t bits) : Bitset(view_alloc(), bits) {}

  template <class Instance, class Memory, detail::Initialize How>
  Bitset(const detail::AllocOptions<Instance, Memory, How>& options, std::size_t bits) {
    size_ = detail::checked_count("a Bitset's size", bits, 0, UINT_MAX);
    words_ =
        View<unsigned*, Space>(detail::labelled(options, "Bitset"), detail::divide_up(bits, 32));
  }

  void set() { cohort::deep_copy(words_, ~0U); }
  void reset() { cohort::deep_copy(words_, 0U); }
  void clear() { reset(); }

  // These two return whether this call changed the bit.

  COHORT_FORCEINLINE bool set(std::size_t i) const {
    const unsigned bit = 1U << i % 32;
    return i < size_ && (cohort::atomic_fetch_or(&words_(i / 32), bit) & bit) == 0;
  }
  COHORT_FORCEINLINE bool reset(std::size_t i) const {
    const unsigned bit = 1U << i % 32;
    return i < size_ && (cohort::atomic_fetch_and(&words_(i / 32), ~bit) & bit) != 0;
  }

  /// Also sees what the running kernel sets.
  COHORT_FORCEINLINE bool test(std::size_t i) const {
    return i < size_ && (cohort::atomic_load(&words_(i / 32)) >> i % 32 & 1) != 0;
  }

  /// How many calls of a search below see every bit.
  COHORT_FORCEINLINE unsigned max_hint() const { return static_cast<unsigned>(words_.size()); }

  // Each searches the word of `hint`. It returns true and a position, or false and the next hint.

  COHORT_FUNCTION pair<bool, unsigned> find_any_set_near(unsigned hint,
                                                         unsigned direction = 0) const {
    return find_near(hint, direction, 0);
  }
  COHORT_FUNCTION pair<bool, unsigned> find_any_unset_near(unsigned hint,
                                                           unsigned direction = 0) const {
    return find_near(hint, direction, ~0U);
  }

 private:
  COHORT_FUNCTION pair<bool, unsigned> find_near(unsigned hint, unsigned direction,
                                                 unsigned flip) const {
    if (size_ == 0) return {false, 0};
    const unsigned last = max_hint() - 1;
    const unsigned word = hint / 32 <= last ? hint / 32 : 0;
    const unsigned bits =
        (cohort::atomic_load(&words_(word)) ^ flip) & detail::bits_in_use(size_, word);
    if (bits == 0) {
      const unsigned before = word == 0 ? last : word - 1;
      const unsigned after = word == last ? 0 : word + 1;
      return {false, ((direction & MOVE_HINT_BACKWARD) != 0 ? before : after) * 32 + hint % 32};
    }
    const unsigned step = (direction & BIT_SCAN_REVERSE) != 0 ? 31 : 1;
    unsigned position = hint % 32;
    while ((bits >> position & 1) == 0) position = (position + step) % 32;
    return {true, word * 32 + position};
  }
};

/// Throws unless the sizes are equal.
template <class To, class From>
void deep_copy(const ConstBitset<To>& to, const ConstBitset<From>& from) {
  if (to.size() != from.size()) {
    detail::fail(
        "cohort: deep_copy cannot copy a Bitset of %u bits to one of %u. Give both one size.",
        from.size(), to.size());
  }
  cohort::deep_copy(to.words_, from.words_);
}

}  // namespace cohort
