#include <cohort/backends/gpu/graph/graph_memory.hpp>

#include <cohort/backends/gpu/runtime/instance.hpp>
#include <cohort/backends/gpu/vendor/graph.hpp>
#include <cohort/core/base/arithmetic.hpp>

#include <mutex>

namespace cohort::detail {
namespace {

/// Small buffers share a block of this size, so that most graphs allocate and clear only once.
constexpr std::size_t shared_block_bytes = std::size_t{128} << 10;

/// Runs `write(stream)` now, in a stream that is never captured.
void write_at_once(int device, FunctionRef<void(vendor::Stream)> write) {
  static std::mutex mutex;
  static auto& streams = *new std::map<int, vendor::Stream>;
  const std::lock_guard lock(mutex);
  vendor::outside_capture([&] {
    if (!streams.contains(device)) streams[device] = vendor::create_nonblocking_stream(device);
    write(streams[device]);
    vendor::wait(streams[device]);
  });
}

}  // namespace

GraphMemory::~GraphMemory() {
  for (const char* const copy : reported_) report_free(copy);
  for (const Block& block : blocks_) {
    gpu_device(block.device).cache.deallocate(MemoryKind::device, block.data, block.bytes);
  }
}

char* GraphMemory::reserve(vendor::Stream stream, Use use, std::size_t bytes,
                           std::string_view label) {
  if (bytes == 0) return nullptr;
  Buffer& buffer = in_use[{stream.device, stream.handle}][static_cast<int>(use)];
  if (bytes > buffer.bytes) {
    // Earlier launches keep the old buffer, so growing by half at least bounds the sum of all.
    bytes = larger(bytes, buffer.bytes + buffer.bytes / 2);
    buffer = {take(stream.device, bytes, use == Use::counters, label), bytes};
    if (use == Use::counters) counters_.emplace_back(stream.device, buffer);
  }
  return buffer.data;
}

void GraphMemory::recover_from_faults() {
  const unsigned faults = fault_count();
  if (faults == faults_seen_) return;
  for (const std::pair<int, Buffer>& counters : counters_) {
    write_at_once(counters.first, [&](vendor::Stream stream) {
      vendor::fill(stream, counters.second.data, 0, counters.second.bytes);
    });
  }
  faults_seen_ = faults;
}

char* GraphMemory::upload(int device, const void* from, std::size_t bytes, std::string_view label) {
  char* const copy = take(device, bytes, /*zeroed=*/false, label);
  write_at_once(device, [&](vendor::Stream stream) { vendor::copy(stream, copy, from, bytes); });
  if (is_profiling()) {
    // Tools and their users' filters know it by Kokkos's name.
    report_allocation(MemoryKind::device, copy, bytes,
                      std::string(label) + " - GraphNodeKernel global memory functor storage");
    reported_.push_back(copy);
  }
  return copy;
}

char* GraphMemory::take(int device, std::size_t bytes, bool zeroed, std::string_view label) {
  bytes = round_up(bytes, memory_alignment);
  for (Block& block : blocks_) {
    if (block.device == device && block.bytes - block.used >= bytes) {
      return block.data + std::exchange(block.used, block.used + bytes);
    }
  }
  const std::size_t size = larger(bytes, shared_block_bytes);
  blocks_.reserve(blocks_.size() + 1);
  char* data = nullptr;
  vendor::outside_capture([&] {
    data = static_cast<char*>(allocate_or_fail(device, MemoryKind::device, size, label));
  });
  blocks_.push_back({device, data, size, bytes});
  if (zeroed || size > bytes) {
    write_at_once(device, [&](vendor::Stream stream) { vendor::fill(stream, data, 0, size); });
  }
  return data;
}

}  // namespace cohort::detail
