// A reduce into an array of run-time length. Each thread has an array, on chip if the plan has
// room.
#pragma once

#include <cohort/backends/gpu/collectives/strided.hpp>
#include <cohort/backends/gpu/kernels/results.hpp>

namespace cohort::detail {

template <class Body>
struct ArrayReduce {
  using Element = typename Body::reducer_type::element_type;

  const GridResults<Body>& results;

  /// An array for each block's total, and then the threads' unless those are on chip.
  std::size_t device_bytes(std::size_t block_threads) const {
    return multiply_sizes(results.blocks * (results.arrays_on_chip ? 1 : 1 + block_threads),
                          results.reducer.spacing_bytes());
  }

  template <class GridLoop>
  COHORT_DEVICE void run(const Body& body, const GridLoop& loop, Workspace workspace) const {
    // Two copies of the code, since loads can pass only stores that are known to be on chip.
    if (results.arrays_on_chip) {
      char* const after_workspace = vendor::shared_memory() + std::size_t{2} * workspace.half_bytes;
      run_in(reinterpret_cast<Element*>(after_workspace), body, loop, workspace);
    } else {
      const std::size_t first = std::size_t{vendor::block_index()} * loop.block(workspace).threads;
      run_in(in_device_memory(results.blocks + first), body, loop, workspace);
    }
  }

 private:
  COHORT_FORCEINLINE Element* in_device_memory(std::size_t array) const {
    return reinterpret_cast<Element*>(results.memory.partials) + array * results.reducer.spacing();
  }

  /// Pairs of the block's `arrays` are joined in place: first its own, then, if last, the grid's.
  template <class GridLoop>
  COHORT_FORCEINLINE void run_in(Element* arrays, const Body& body, const GridLoop& loop,
                                 Workspace workspace) const {
    const BlockThreads block = loop.block(workspace);
    const std::size_t spacing = body.reducer.spacing();
    Element* mine = arrays + block.id * spacing;
    body.init(mine);
    loop.run(body, mine, results.memory, workspace);

    int step = block.stride;
    COHORT_DEVICE_UNROLL(1)
    for (bool whole_grid = results.blocks == 1;; whole_grid = true, step = 1) {
      for (;; step *= 2) {
        block.sync("a reduce");  // Between one level's joins and the next, and after the last.
        if (step >= block.threads) break;
        if ((block.id & (2 * step - 1)) == 0 && block.id + step < block.threads) {
          body.join(mine, mine + step * spacing);
        }
      }
      if (whole_grid) break;
      Element* const total = in_device_memory(vendor::block_index());
      for (std::size_t i = block.id; i < body.reducer.count; i += block.threads) {
        total[i] = arrays[i];
      }
      block.sync("a reduce");  // It is copied before the block counts as finished.
      if (!results.is_last(block)) return;

      body.init(mine);
      visit_strided<1>(0U, results.blocks, block.id, block.threads,
                       [&](unsigned other) { body.join(mine, in_device_memory(other)); });
    }
    if (!block.is_leader()) return;
    body.final(mine);
    results.write(body, mine);
  }
};

}  // namespace cohort::detail
