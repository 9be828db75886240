// The kernel of every for and reduce: run the grid loop, then join the threads' values in a fixed
// order.
#pragma once

#include <cohort/backends/gpu/collectives/strided.hpp>
#include <cohort/backends/gpu/kernels/array_reduce.hpp>
#include <cohort/backends/gpu/kernels/results.hpp>
#include <cohort/backends/gpu/kernels/stamped_values.hpp>
#include <cohort/core/numerics/number_traits.hpp>

namespace cohort::detail {

template <class Functor, class Argument>
COHORT_FORCEINLINE const Functor& functor_from(const Argument& argument) {
  if constexpr (std::is_same_v<Argument, FunctorInMemory>) {
    return *static_cast<const Functor*>(argument.pointer);
  } else {
    return argument;
  }
}

/// Runs nothing. A call from a device-only function makes a functor that lacks COHORT_FUNCTION a
/// compile error; from Body, which serves the host too, nvcc would silently drop the call.
template <class Body, class... Args, class... Parts, class... After>
COHORT_DEVICE void require_device_code(const Body& body, TypeList<Args...> /*arguments*/,
                                       TypeList<Parts...> /*parts*/, After... after) {
  const auto call = [&](std::remove_reference_t<detail::Argument<Args>>*... where,
                        Parts*... parts) {
    if constexpr (std::is_void_v<typename Body::tag_type>) {
      body.functor(*where..., *parts..., after...);
    } else {
      body.functor(typename Body::tag_type{}, *where..., *parts..., after...);
    }
  };
  static_cast<void>(call);
}

/// Each block of a reduce joins its threads' values into a partial result. The last block to finish
/// then joins the partial results, or the host does.
template <class Body, class GridLoop>
struct LoopKernel {
  using Value = typename Body::value_type;

  /// The library's own joins of numbers are sure to run on the host too.
  static constexpr bool host_can_join =
      Body::joins_in_any_order && !Body::has_own_final && is_number<Value>;

  static constexpr bool can_be_skipped = true;

  GridResults<Body> results;
  GridLoop loop;

  /// The words of the partial results if the host is to join them, or 0. It joins a small grid's if
  /// it is waiting anyway, which saves a fifth of the time of a short reduce.
  std::size_t host_join_words() const {
    for (const Target& target : results.targets.each) {
      if (target.direct) return 0;
    }
    return results.blocks <= most_blocks_for_a_warp ? results.blocks * ValueWords<Value>::count : 0;
  }

  /// Joins in the order of the last block's first warp, which has `lanes`, to get the same bits.
  void join_on_host(const Body& body, unsigned lanes) const {
    Value in_lane[vendor::widest_warp];
    Value part = identity_of(body);
    for (unsigned lane = 0; lane < lanes; ++lane) in_lane[lane] = part;
    for (unsigned block = 0; block < results.blocks; ++block) {
      stamped_partials().read(block, part);
      body.join(in_lane[block % lanes], part);
    }
    if (results.blocks == 1) {
      in_lane[0] = part;  // A lone block joins nothing.
      lanes = 1;
    }
    for (unsigned distance = 1; distance < lanes; distance *= 2) {
      for (unsigned lane = 0; lane + distance < lanes; lane += 2 * distance) {
        body.join(in_lane[lane], in_lane[lane + distance]);
      }
    }
    body.final(in_lane[0]);
    store_results(body, in_lane[0], results.targets);
  }

  /// The device memory for the partial results.
  std::size_t partial_bytes(std::size_t block_threads) const {
    if constexpr (Body::is_array) {
      return ArrayReduce<Body>{results}.device_bytes(block_threads);
    } else {
      return Body::reduces ? results.blocks * sizeof(ValueWords<Value>) : 0;
    }
  }

  /// The device memory that a reduce needs to find zeroed.
  static std::size_t counter_bytes() {
    constexpr std::size_t words = has_stamps ? vendor::widest_warp * ValueWords<Value>::count : 0;
    return GridResults<Body>::counter_bytes + words * sizeof(std::uint64_t);
  }

  template <class Argument>
  COHORT_DEVICE void run(const Argument& argument) const {
    if (results.memory.runs != nullptr && *results.memory.runs == 0) return;
    const Body body{functor_from<typename Body::functor_type>(argument), results.reducer};
    require_device_code(body, typename GridLoop::template Arguments<Body>{},
                        typename Body::Parts{});
    unsigned current_half = 0;
    const Workspace workspace{results.half_workspace_bytes, &current_half};
    if constexpr (Body::is_array) {
      ArrayReduce<Body>{results}.run(body, loop, workspace);
    } else {
      Value value = identity_of(body);
      loop.run(body, value, results.memory, workspace);
      if constexpr (Body::reduces) reduce_grid(body, value, loop.block(workspace));
    }
  }

 private:
  /// One warp, or the host, joins the values of up to this many blocks. Past it, the host's reads
  /// take longer than the last block would.
  static constexpr unsigned most_blocks_for_a_warp = 320;

  COHORT_FORCEINLINE StampedValues<Value> stamped_partials() const {
    return {results.memory.stamped, results.memory.stamp};
  }

  COHORT_DEVICE void send_to_host(const Value& value) const {
    // The host reads the block's other writes as soon as it has seen every partial result.
    vendor::system_fence();
    stamped_partials().publish(vendor::block_index(), value);
  }

  /// Only a range's kernel has the code for them, which would cost a team's some registers.
  static constexpr bool has_stamps = host_can_join && requires { requires GridLoop::is_range; };

  /// For each block's first warp. That of the block that `arrived` last joins the partial results,
  /// one to a lane, and gets true. Stamps take the place of fences, which cost more than the rest.
  COHORT_DEVICE bool join_by_stamps(const Body& body, Value& value, int lane,
                                    unsigned arrived) const {
    const WarpLanes warp{0, vendor::warp_size(), lane, true};
    const StampedValues<Value> partials{results.zeroed_words(), 2};
    if (lane == 0) partials.publish(vendor::block_index(), value);
    if (warp.ballot(lane == 0 && arrived == results.blocks - 1) == 0) return false;

    body.init(value);
    if (static_cast<unsigned>(lane) < results.blocks) {
      Value part = value;
      // Every other block is running or has ended, so the wait ends.
      for (unsigned tries = 1; partials.read(lane, part) == StampedValues<Value>::State::missing;) {
        vendor::let_others_run(tries++);
      }
      partials.clear(lane);
      body.join(value, part);
    }
    warp.reduce_to_first(body, value, 1);
    return true;
  }

  COHORT_DEVICE void reduce_grid(const Body& body, Value& value, BlockThreads block) const {
    const WordArray<Value> partials(results.memory.partials);
    const bool uses_stamps = has_stamps && !results.memory.stamped && results.blocks > 1 &&
                             static_cast<int>(results.blocks) <= vendor::warp_size() &&
                             block.threads >= vendor::warp_size();
    // The block counts itself first, so that the answer comes while it reduces.
    [[maybe_unused]] const unsigned arrived =
        uses_stamps && block.is_leader() ? results.arrive() : 0;
    // The first pass reduces this block. The second, in the last block only, reduces the partial
    // results. It is a loop so that the code is inlined once.
    COHORT_DEVICE_UNROLL(1)
    for (bool whole_grid = results.blocks == 1;; whole_grid = true) {
      block.reduce(body, value, block.id < vendor::warp_size());
      if constexpr (host_can_join) {
        if (results.memory.stamped) return block.is_leader() ? send_to_host(value) : void();
      }
      if constexpr (has_stamps) {
        if (uses_stamps) {
          if (block.warp_index() > 0 || !join_by_stamps(body, value, block.id, arrived)) return;
          break;
        }
      }
      if (whole_grid) break;
      if (block.is_leader()) partials.store(vendor::block_index(), value);
      if (!results.is_last(block)) return;

      body.init(value);
      if (host_can_join && results.blocks <= most_blocks_for_a_warp) {
        if (block.warp_index() > 0) return;
        block.threads = smaller(block.threads, vendor::warp_size());
      }
      visit_strided<is_small_value<Value> ? 4 : 1>(0U, results.blocks, block.id, block.threads,
                                                   [&](unsigned other) {
                                                     Value part = value;
                                                     partials.load(other, part);
                                                     body.join(value, part);
                                                   });
      block.stride = 1;
    }
    if (!block.is_leader()) return;
    body.final(value);
    results.write(body, value);
  }
};

}  // namespace cohort::detail
