// The policy of a flat loop.
#pragma once

#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/base/error.hpp>
#include <cohort/core/launch/policy_traits.hpp>

#include <concepts>
#include <cstdint>

namespace cohort {
namespace detail {

/// An integer of any type, for an error message. It is formatted in the compiled library, which
/// saves every program the compile time.
struct AnyInteger {
  std::uint64_t bits;
  bool negative;

  template <class Integer>
  AnyInteger(Integer value)
      : bits(static_cast<std::uint64_t>(+value)), negative(!fits_in<std::uint64_t>(+value)) {}
};

[[noreturn]] void refuse_bound(AnyInteger bound, bool signed_index, std::size_t index_bytes);

/// Converts a policy's bound, and throws rather than let it wrap.
template <class Index, class Bound>
Index checked_bound(Bound bound) {
  if constexpr (std::is_integral_v<Bound> && !std::is_same_v<Index, Bound>) {
    if (!fits_in<Index>(bound)) refuse_bound(bound, std::is_signed_v<Index>, sizeof(Index));
  }
  return static_cast<Index>(bound);
}

}  // namespace detail

/// The indices from `begin` to below `end`, on an instance of an execution space. `Traits` are, in
/// any order, a space, a work tag, Schedule, IndexType, LaunchBounds and StaticBatchSize. The
/// constructor throws Error for a bound that does not fit the index type, and a launch for an end
/// before the begin. core/team/team_range.hpp has the RangePolicy of a team handle.
template <class... Traits>
class RangePolicy : public detail::PolicyTraits<Traits...> {
 public:
  using traits = detail::PolicyTraits<Traits...>;
  using execution_policy = RangePolicy;
  using typename traits::execution_space;
  using typename traits::index_type;
  using execution_type = execution_space;
  using member_type = index_type;

  RangePolicy() = default;

  // A function that takes either a space or a team handle is marked for both host and device.
  COHORT_ANY_CALLEE
  template <std::convertible_to<index_type> Begin, std::convertible_to<index_type> End>
  COHORT_FUNCTION RangePolicy(const execution_space& space, Begin begin, End end,
                              ChunkSize chunk = ChunkSize(0))
      : space_(space),
        begin_(detail::checked_bound<index_type>(begin)),
        end_(detail::checked_bound<index_type>(end)),
        chunk_size_(chunk.value) {}

  template <std::convertible_to<index_type> Begin, std::convertible_to<index_type> End>
  RangePolicy(Begin begin, End end, ChunkSize chunk = ChunkSize(0))
      : RangePolicy(execution_space(), begin, end, chunk) {}

  template <class... Others>
  RangePolicy(const RangePolicy<Others...>& other)
      : traits(other),
        space_(other.space()),
        begin_(detail::checked_bound<index_type>(other.begin())),
        end_(detail::checked_bound<index_type>(other.end())),
        chunk_size_(given_chunk_size(other)) {}

  COHORT_FUNCTION const execution_space& space() const { return space_; }
  COHORT_FUNCTION index_type begin() const { return begin_; }
  COHORT_FUNCTION index_type end() const { return end_; }

  /// A host thread takes a multiple of this many iterations at a time.
  int chunk_size() const { return detail::larger(chunk_size_, 1); }
  /// 0 if the program left it to the library.
  friend int given_chunk_size(const RangePolicy& policy) { return policy.chunk_size_; }
  COHORT_FUNCTION RangePolicy& set_chunk_size(int size) {
    chunk_size_ = size;
    return *this;
  }

 private:
  execution_space space_;
  index_type begin_ = 0;
  index_type end_ = 0;
  int chunk_size_ = 0;
};

template <class Begin, class End, class... Chunk>
COHORT_DEDUCTION_GUIDE RangePolicy(Begin, End, Chunk...) -> RangePolicy<>;
template <AnyExecutionSpace Space, class Begin, class End, class... Chunk>
  requires(!std::same_as<Space, DefaultExecutionSpace>)
COHORT_DEDUCTION_GUIDE RangePolicy(Space, Begin, End, Chunk...) -> RangePolicy<Space>;

}  // namespace cohort
