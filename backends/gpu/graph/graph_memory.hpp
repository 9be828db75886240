// The device memory of captured launches, which belongs to their graph and not to an instance.
#pragma once

#include <cohort/backends/gpu/runtime/launch.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace cohort::detail {

class GraphMemory {
 public:
  enum class Use : std::uint8_t { counters, partials, tile_states, level1, temporary };

  struct Buffer {
    char* data = nullptr;
    std::size_t bytes = 0;
  };
  /// A buffer for each Use, by the stream's device and handle.
  using Buffers = std::map<std::pair<int, void*>, std::array<Buffer, 5>>;

  GraphMemory() = default;
  GraphMemory(const GraphMemory&) = delete;
  GraphMemory& operator=(const GraphMemory&) = delete;
  /// No replay may still be running.
  ~GraphMemory();

  /// Memory that the stream's other launches use too. Counters start at 0.
  char* reserve(vendor::Stream stream, Use use, std::size_t bytes, std::string_view label);
  /// A copy of `bytes` on the device, which is there when this returns.
  char* upload(int device, const void* from, std::size_t bytes, std::string_view label);

  /// Before a replay. A kernel that fails on a device that goes on may leave any value in the
  /// counters, so they are cleared if one has since the last call.
  void recover_from_faults();

  /// What `reserve` hands out. Launches that may run side by side need different ones.
  Buffers in_use;

 private:
  struct Block {
    int device;
    char* data;
    std::size_t bytes;
    std::size_t used;
  };

  char* take(int device, std::size_t bytes, bool zeroed, std::string_view label);

  std::vector<Block> blocks_;
  /// Each with its device.
  std::vector<std::pair<int, Buffer>> counters_;
  unsigned faults_seen_ = 0;
  std::vector<const char*> reported_;
};

}  // namespace cohort::detail
