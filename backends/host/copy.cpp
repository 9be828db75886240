// Copies and fills bytes on a host's threads.
#include <cohort/backends/host/backend.hpp>

#include <cstring>

namespace cohort::detail {
namespace {

void for_byte_chunks(const ThreadPool& pool, std::size_t bytes, FunctionRef<void(Chunk)> task) {
  require_initialized("deep_copy");
  // A smaller share is not worth waking a thread for.
  constexpr std::size_t least_per_thread = std::size_t{64} << 10;
  const Partition pages(bytes, pool.threads_for(bytes, least_per_thread), false, host_page_bytes);
  run_chunks(HostLaunch("deep_copy", pool), pages, task);
}

}  // namespace

void host_copy(const ThreadPool& pool, void* to, const void* from, std::size_t bytes) {
  for_byte_chunks(pool, bytes, [&](Chunk part) {
    std::memcpy(static_cast<char*>(to) + part.begin, static_cast<const char*>(from) + part.begin,
                part.end - part.begin);
  });
}

void host_fill(const ThreadPool& pool, void* to, unsigned char byte, std::size_t bytes) {
  for_byte_chunks(pool, bytes, [&](Chunk part) {
    std::memset(static_cast<char*>(to) + part.begin, byte, part.end - part.begin);
  });
}

}  // namespace cohort::detail
