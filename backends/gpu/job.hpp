// The kernel of every for and reduce: run the work, then join the grid's values in a fixed order.
#pragma once

#include <cohort/backends/gpu/block.hpp>
#include <cohort/backends/gpu/launch.hpp>
#include <cohort/backends/gpu/post.hpp>
#include <cohort/backends/gpu/strided.hpp>
#include <cohort/core/atomic.hpp>
#include <cohort/core/scratch_space.hpp>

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
COHORT_DEVICE void require_device_code(const Body& body, TypeList<Args...> /*where*/,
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

/// What a kernel needs, beside its work, to deliver its results.
template <class Body>
struct Delivery {
  typename Body::reducer_type reducer;
  TargetsOf<Body> targets;
  unsigned blocks;
  unsigned half_workspace_bytes;
  bool has_room_for_arrays;
  LaunchMemory memory{};

  /// Whether this block is the last to finish, and so sees all that the others wrote. The caller
  /// has passed a barrier since the block's writes, and its leader made any after that.
  COHORT_FORCEINLINE bool is_last(const BlockThreads& block) const {
    if (blocks == 1) return true;
    int last = 0;
    if (block.is_leader()) {
      // A polling host reads the kernel's other writes as soon as it sees the result.
      memory.done != nullptr ? vendor::system_fence() : cohort::store_fence<Body>();
      last = cohort::atomic_fetch_add(memory.ticket, 1U) == blocks - 1 ? 1 : 0;
      if (last != 0) {
        cohort::load_fence<Body>();
        *memory.ticket = 0;
      }
    }
    block.broadcast(last, 0);
    return last != 0;
  }

  /// For one thread of the grid.
  COHORT_FORCEINLINE void deliver(const Body& body, typename Body::value_type& total) const {
    store_results(body, total, targets);
    signal_done();
  }

  COHORT_FORCEINLINE void signal_done() const {
    if (memory.done == nullptr) return;
    vendor::system_fence();
    *static_cast<volatile unsigned*>(memory.done) = 1;
  }
};

template <class Body, class Work>
struct Job {
  using Value = typename Body::value_type;

  /// The library's own joins of numbers are sure to run on the host too.
  static constexpr bool host_can_join =
      Body::joins_in_any_order && !Body::has_own_final && std::is_arithmetic_v<Value>;

  Delivery<Body> delivery;
  Work work;

  /// Has the host join a small grid's values, if it is waiting for them anyway. That saves the last
  /// block's round trips to memory, which are a fifth of the time of a short reduce.
  void offer_host_join(GpuLaunch& launch) const {
    constexpr unsigned most_blocks = 320;
    if (delivery.blocks > most_blocks) return;
    for (const Target& target : delivery.targets.each) {
      if (target.direct) return;
    }
    launch.post_count = std::size_t{delivery.blocks} * ValueWords<Value>::count;
  }

  void join_posts(const Body& body) const {
    Value total = identity_of(body);
    Value part = total;
    for (unsigned block = 0; block < delivery.blocks; ++block) {
      posts().read(block, part);
      body.join(total, part);
    }
    body.final(total);
    store_results(body, total, delivery.targets);
  }

  /// The device memory for the values of a grid.
  std::size_t partial_bytes(std::size_t block_threads) const {
    if constexpr (Body::is_array) {
      const std::size_t arrays = delivery.blocks * (arrays_are_on_chip() ? 1 : 1 + block_threads);
      return multiply_sizes(arrays, delivery.reducer.spacing() * sizeof(Element));
    } else {
      return Body::reduces ? delivery.blocks * sizeof(ValueWords<Value>) : 0;
    }
  }

  template <class Argument>
  COHORT_DEVICE void run(const Argument& argument) const {
    const Body body{functor_from<typename Body::functor_type>(argument), delivery.reducer};
    require_device_code(body, typename Work::template Where<Body>{}, typename Body::Parts{});
    unsigned turn = 0;
    const Workspace workspace{delivery.half_workspace_bytes, &turn};
    if constexpr (Body::is_array) {
      reduce_arrays(body, workspace);
    } else {
      Value value = identity_of(body);
      work.run(body, value, delivery.memory, workspace);
      if constexpr (Body::reduces) reduce_grid(body, value, work.block(workspace));
    }
  }

 private:
  using Element = std::remove_pointer_t<Value>;

  COHORT_FORCEINLINE Posts<Value> posts() const {
    return {delivery.memory.posts, delivery.memory.stamp};
  }

  COHORT_DEVICE void post(const Value& value) const {
    // The host reads the block's other writes as soon as it has seen the posts.
    vendor::system_fence();
    posts().post(vendor::block_index(), value);
  }

  COHORT_DEVICE void reduce_grid(const Body& body, Value& value, BlockThreads block) const {
    const WordArray<Value> partials(delivery.memory.partials);
    // Twice through one copy of the code: the block's own values, then, if last, the grid's.
    COHORT_DEVICE_UNROLL(1)
    for (bool whole_grid = delivery.blocks == 1;; whole_grid = true) {
      block.reduce(body, value, block.id < vendor::warp_size());
      if constexpr (host_can_join) {
        if (delivery.memory.posts != nullptr) return block.is_leader() ? post(value) : void();
      }
      if (whole_grid) break;
      if (block.is_leader()) partials.store(vendor::block_index(), value);
      if (!delivery.is_last(block)) return;

      body.init(value);
      visit_strided<is_small_value<Value> ? 4 : 1>(0U, delivery.blocks, block.id, block.threads,
                                                   [&](unsigned other) {
                                                     Value part = value;
                                                     partials.load(other, part);
                                                     body.join(value, part);
                                                   });
      block.stride = 1;
    }
    if (!block.is_leader()) return;
    body.final(value);
    delivery.deliver(body, value);
  }

  COHORT_FORCEINLINE bool arrays_are_on_chip() const {
    return delivery.has_room_for_arrays && alignof(Element) <= scratch_alignment;
  }

  /// Device memory holds an array for each block's total, then the threads' if those are not on
  /// chip.
  COHORT_DEVICE void reduce_arrays(const Body& body, Workspace workspace) const {
    const auto totals = reinterpret_cast<Value>(delivery.memory.partials);
    // Two copies of the code, since loads can pass stores only where those are known to be on chip.
    if (arrays_are_on_chip()) {
      char* const after_workspace = vendor::shared_memory() + 2 * workspace.half_bytes;
      reduce_arrays_at(reinterpret_cast<Value>(after_workspace), totals, body, workspace);
    } else {
      const std::size_t first =
          delivery.blocks + std::size_t{vendor::block_index()} * work.block(workspace).threads;
      reduce_arrays_at(totals + first * body.reducer.spacing(), totals, body, workspace);
    }
  }

  /// As reduce_grid, but pairs of the block's `arrays` are joined in place.
  COHORT_FORCEINLINE void reduce_arrays_at(Value arrays, Value totals, const Body& body,
                                           Workspace workspace) const {
    const BlockThreads block = work.block(workspace);
    const std::size_t spacing = body.reducer.spacing();
    Value mine = arrays + block.id * spacing;
    body.init(mine);
    work.run(body, mine, delivery.memory, workspace);

    int step = block.stride;
    COHORT_DEVICE_UNROLL(1)
    for (bool whole_grid = delivery.blocks == 1;; whole_grid = true, step = 1) {
      for (; step < block.threads; step *= 2) {
        block.sync("a reduce");  // Between one level's joins and the next.
        if ((block.id & (2 * step - 1)) == 0 && block.id + step < block.threads) {
          body.join(mine, mine + step * spacing);
        }
      }
      if (whole_grid) break;
      block.sync("a reduce");  // The total is whole before it is copied.
      for (std::size_t i = block.id; i < body.reducer.count; i += block.threads) {
        totals[vendor::block_index() * spacing + i] = arrays[i];
      }
      block.sync("a reduce");  // It is copied before the block counts as finished.
      if (!delivery.is_last(block)) return;

      body.init(mine);
      visit_strided<1>(0U, delivery.blocks, block.id, block.threads,
                       [&](unsigned other) { body.join(mine, totals + other * spacing); });
    }
    if (!block.is_leader()) return;
    body.final(mine);
    delivery.deliver(body, mine);
  }
};

}  // namespace cohort::detail
