#include <cohort/backends/gpu/runtime/memory_cache.hpp>

#include <cohort/backends/gpu/vendor/runtime.hpp>
#include <cohort/core/base/arithmetic.hpp>

#include <algorithm>
#include <bit>
#include <iterator>

namespace cohort::detail {
namespace {

/// Sixteen sizes to each power of two, so that a block suits Views of nearly the same size.
std::size_t block_size(std::size_t bytes) {
  return round_up(bytes, std::max(memory_alignment, std::bit_floor(bytes) / 16));
}

}  // namespace

void* MemoryCache::allocate(MemoryKind kind, std::size_t bytes, std::string_view label) {
  const std::lock_guard lock(mutex_);
  if (is_cached(kind, bytes)) {
    bytes = block_size(bytes);
    const auto found = std::find_if(blocks_.rbegin(), blocks_.rend(), [&](const Block& block) {
      return block.kind == kind && block.bytes == bytes;
    });
    if (found != blocks_.rend()) {
      void* const pointer = found->pointer;
      kept_bytes_ -= bytes;
      blocks_.erase(std::next(found).base());
      return pointer;
    }
  }
  if (void* const pointer = vendor::allocate(device_, kind, bytes, label)) return pointer;
  trim(0);
  return vendor::allocate(device_, kind, bytes, label);
}

void MemoryCache::deallocate(MemoryKind kind, void* pointer, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  if (closed_ || !is_cached(kind, bytes)) return vendor::deallocate(device_, kind, pointer, bytes);
  blocks_.push_back({kind, pointer, block_size(bytes)});
  kept_bytes_ += blocks_.back().bytes;
  trim(limits_.bytes);
}

void MemoryCache::clear() {
  const std::lock_guard lock(mutex_);
  trim(0);
}

void MemoryCache::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  trim(0);
}

void MemoryCache::trim(std::size_t bytes) {
  while (kept_bytes_ > bytes || blocks_.size() > limits_.blocks) {
    vendor::deallocate(device_, blocks_.front().kind, blocks_.front().pointer,
                       blocks_.front().bytes);
    kept_bytes_ -= blocks_.front().bytes;
    blocks_.pop_front();
  }
}

}  // namespace cohort::detail
