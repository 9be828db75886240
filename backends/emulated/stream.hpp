// The emulated GPU's streams: queues whose work runs on a host thread that waits for it.
#pragma once

#include <cohort/backends/gpu/vendor/runtime.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace cohort::detail::emulated {

/// When queued work runs.
struct StreamOrder {
  enum class Kind : std::uint8_t {
    /// Only when a wait needs it, and the newest first where events allow.
    late,
    /// In the call that queues it.
    immediate,
    seeded
  };
  Kind kind = Kind::late;
  unsigned seed = 0;
};

void configure_streams(StreamOrder order);

/// One step of a stream. It owns all that it needs, and may be run any number of times.
using Work = std::function<void()>;

/// Puts `work` behind the stream's other work. A later wait throws what it throws. While it runs,
/// its own waits return at once, and it may queue nothing.
void enqueue(vendor::Stream stream, Work work);

/// Until this is called with null, the stream appends its work to `list` and runs none of it. So
/// does a stream that waits for one of its events. Waiting for such a stream throws.
void capture_into(vendor::Stream stream, std::vector<Work>* list);
/// Null unless the stream is being captured.
const std::vector<Work>* captured_into(vendor::Stream stream);

}  // namespace cohort::detail::emulated
