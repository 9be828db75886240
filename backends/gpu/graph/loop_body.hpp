// The body of replay_while's loop on a GPU.
//
// One pass of the vendor's loop costs an H100 about 4 us, as much as a few short kernels. So a
// graph of short kernels is put in the body several times over. Once the flag is 0, the kernels of
// the remaining copies return as they start.
#pragma once

#include <cohort/backends/gpu/graph/gpu_graph.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace cohort::detail {

class LoopBody {
 public:
  /// Keeps a recorded launch, if it is one of a few short ones. `functor` is its first argument.
  void add(const LaunchRequest& request, const void* functor);

  /// Whether it has kept the whole of a graph with that many nodes, all in one stream.
  bool can_unroll(std::size_t nodes) const { return nodes > 0 && launches_.size() == nodes; }

  /// Puts the copies in `stream`, with `test` after each.
  void unroll(vendor::Stream stream, const vendor::KernelCall& test, const int* again,
              LoopTest<> state) const;

 private:
  struct Launch {
    vendor::KernelCall call;
    std::string label;
    std::vector<char> functor;
    std::vector<char> kernel_object;
    /// Where LaunchMemory::runs is in the latter.
    std::size_t runs_offset;
  };

  std::vector<Launch> launches_;
};

void launch_loop_test(vendor::Stream stream, const vendor::KernelCall& test, const int* again,
                      LoopTest<> state);

}  // namespace cohort::detail
