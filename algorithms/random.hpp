// fill_random, for Views of any rank and layout. It brings the generators and their pools too.
#pragma once

#include <cohort/algorithms/fenced.hpp>
#include <cohort/algorithms/random/pool.hpp>
#include <cohort/core/copy/loop_nest.hpp>

namespace cohort {
namespace detail {

/// A task takes one generator, and fills every `tasks`-th element on a GPU, so that stores
/// coalesce, or one run of them on the host.
template <class Pool, class T, bool OnGpu>
struct FillFromPool {
  Pool pool;
  LoopNest nest;
  T* data;
  T start;
  T end;
  std::size_t tasks;

  COHORT_ANY_CALLEE
  COHORT_FUNCTION void operator()(std::int64_t task) const {
    const std::size_t first = OnGpu ? task : split_point(nest.count, tasks, task);
    const std::size_t last = OnGpu ? nest.count : split_point(nest.count, tasks, task + 1);
    const std::size_t step = OnGpu ? tasks : 1;
    auto generator = pool.get_state();
    const auto draw = [&](std::size_t offset) {
      data[offset] = rand<decltype(generator), T>::draw(generator, start, end);
    };
    if (nest.depth == 1) {
      const std::size_t stride = nest.loop[0].to_stride;
      for (std::size_t i = first; i < last; i += step) draw(i * stride);
    } else {
      for (std::size_t i = first; i < last; i += step) draw(offset_of(i));
    }
    pool.free_state(generator);
  }

  COHORT_FORCEINLINE std::size_t offset_of(std::size_t i) const {
    std::size_t offset = 0;
    std::size_t d = 0;
    COHORT_DEVICE_UNROLL(1)
    for (; d + 1 < nest.depth; i /= nest.loop[d++].extent) {
      offset += i % nest.loop[d].extent * nest.loop[d].to_stride;
    }
    return offset + i * nest.loop[d].to_stride;
  }
};

template <class T>
struct FillFromPhilox {
  std::uint64_t seed;
  std::uint64_t first_index;
  T* data;
  T start;
  T end;

  COHORT_ANY_CALLEE
  COHORT_FORCEINLINE void operator()(std::size_t offset, std::size_t position) const {
    Random_Philox4x32 generator(seed, first_index + position);
    data[offset] = rand<Random_Philox4x32, T>::draw(generator, start, end);
  }
};

/// The same extents as LayoutRight stores them, so that an offset is a position in row-major order.
inline Shape row_major_positions(Shape shape) {
  for (std::size_t r = shape.rank, step = 1; r-- > 0; step *= shape.extent[r]) {
    shape.stride[r] = step;
  }
  return shape;
}

template <class V>
using FillBound = typename ViewBase<V>::const_value_type;

}  // namespace detail

/// Fills `array` with numbers from `start` up to `end`. `source` is a pool, or a Random_Philox4x32:
/// then the element at row-major position p gets the first draw of the stream `source.index() + p`.
template <AnyExecutionSpace Execution, AnyStridedView V, class Source>
void fill_random(const Execution& instance, const V& array, const Source& source,
                 detail::FillBound<V> start, detail::FillBound<V> end) {
  const auto& view = detail::base_of(array);
  using T = typename detail::ViewBase<V>::value_type;
  static_assert(!std::is_const_v<T>, "cohort: fill_random takes a View that is not const");
  static_assert(
      SpaceAccessibility<Execution, typename detail::ViewBase<V>::memory_space>::accessible,
      "cohort: the execution space cannot reach this View. Fill on the View's own space.");
  constexpr const char* label = "cohort::fill_random";
  if (view.data() == nullptr || view.size() == 0) return;
  detail::keep_views_of(view);
  const detail::Shape shape = detail::shape_of(view);

  if constexpr (std::is_same_v<Source, Random_Philox4x32>) {
    detail::run_nest<false>(
        label, instance, detail::plan_loops(shape, detail::row_major_positions(shape)),
        detail::FillFromPhilox<T>{source.seed(), source.index(), view.data(), start, end});
  } else {
    static_assert(
        SpaceAccessibility<Execution, typename Source::device_type::memory_space>::accessible,
        "cohort: the execution space cannot reach this pool. Make a pool for the View's space.");
    constexpr bool on_gpu = detail::runs_on_gpu<Execution>;
    // No two tasks share a counter, so the same seed fills a View alike on every run. Each draws
    // enough numbers to repay seeding its generator, and on a host waking its thread.
    const std::size_t tasks =
        on_gpu ? detail::smaller(detail::divide_up(view.size(), 4), detail::gpu_pool_threads)
               : detail::smaller(detail::divide_up(view.size(), 512), instance.concurrency());
    detail::for_each_index(
        label, instance, tasks,
        detail::FillFromPool<Source, T, on_gpu>{source, detail::plan_loops(shape, shape),
                                                view.data(), start, end, tasks});
  }
}

/// From zero up to `range`.
template <AnyExecutionSpace Execution, AnyStridedView V, class Source>
void fill_random(const Execution& instance, const V& view, const Source& source,
                 detail::FillBound<V> range) {
  cohort::fill_random(instance, view, source, {}, range);
}

/// Without an instance, it waits for all earlier work and then for itself.
template <AnyStridedView V, class Source>
void fill_random(const V& view, const Source& source, detail::FillBound<V> start,
                 detail::FillBound<V> end) {
  detail::run_fenced<typename detail::ViewBase<V>::execution_space>(
      [&](const auto& instance) { cohort::fill_random(instance, view, source, start, end); },
      view.data());
}

template <AnyStridedView V, class Source>
void fill_random(const V& view, const Source& source, detail::FillBound<V> range) {
  cohort::fill_random(view, source, {}, range);
}

}  // namespace cohort
