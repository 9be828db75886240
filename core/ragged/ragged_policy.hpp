// The policy of a loop over rows of unequal length.
#pragma once

#include <cohort/core/ragged/ragged_partition.hpp>

namespace cohort {

/// A loop over (row, index) pairs that is balanced however the rows' lengths differ. The
/// constructor reads the rows in a kernel, after all earlier work on its instance, and waits. It
/// throws Error for decreasing offsets, a step below 1, or more than 2^31 - 2 rows or 2^56 items.
/// It is a snapshot: make a new one when the rows change. Copies share the partition.
template <class... Traits>
class RaggedPolicy : public detail::PolicyTraits<Traits...> {
 public:
  using traits = detail::PolicyTraits<Traits...>;
  using execution_policy = RaggedPolicy;
  using typename traits::execution_space;

  RaggedPolicy() = default;

  /// Row i has the indices from offsets(i) to below offsets(i + 1).
  template <class DataType, class... Properties>
  RaggedPolicy(const execution_space& space, const View<DataType, Properties...>& offsets)
      : space_(space), partition_(space, offsets) {
    using Offsets = View<DataType, Properties...>;
    static_assert(
        Offsets::rank == 1 && std::is_integral_v<typename Offsets::value_type> &&
            SpaceAccessibility<execution_space, typename Offsets::memory_space>::accessible,
        "cohort: offsets are a rank-1 View of integers that the policy's space can read");
  }

  template <class DataType, class... Properties>
  explicit RaggedPolicy(const View<DataType, Properties...>& offsets)
      : RaggedPolicy(execution_space(), offsets) {}

  /// `bounds(i)` gives row i's Steps. It is called once for each row, in a kernel.
  template <class Bounds>
  RaggedPolicy(const execution_space& space, std::int64_t rows, const Bounds& bounds)
      : space_(space), partition_(space, rows, bounds) {}

  template <class Bounds>
  RaggedPolicy(std::int64_t rows, const Bounds& bounds)
      : RaggedPolicy(execution_space(), rows, bounds) {}

  /// The same rows under another work tag or schedule.
  template <class... Others>
  RaggedPolicy(const RaggedPolicy<Others...>& other)
      : traits(other), space_(other.space()), partition_(partition_of(other)) {}

  /// The same rows on another instance.
  RaggedPolicy on(const execution_space& instance) const {
    RaggedPolicy moved = *this;
    moved.space_ = instance;
    return moved;
  }

  const execution_space& space() const { return space_; }
  int rows() const { return partition_.rows; }
  std::int64_t items() const { return static_cast<std::int64_t>(partition_.stats.items); }
  static constexpr int chunk_size() { return 1; }
  friend int given_chunk_size(const RaggedPolicy& /*policy*/) { return 0; }

  friend const auto& partition_of(const RaggedPolicy& policy) { return policy.partition_; }

 private:
  execution_space space_;
  detail::RaggedPartition<execution_space> partition_;
};

template <class Bounds>
RaggedPolicy(std::int64_t, Bounds) -> RaggedPolicy<>;
template <class... Arguments>
RaggedPolicy(DefaultExecutionSpace, Arguments...) -> RaggedPolicy<>;
template <AnyExecutionSpace Space, class... Arguments>
  requires(!std::same_as<Space, DefaultExecutionSpace>)
RaggedPolicy(Space, Arguments...) -> RaggedPolicy<Space>;

}  // namespace cohort
