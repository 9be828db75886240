// The chunks of a DynamicView, as the host keeps them.
#pragma once

#include <cohort/core/view/allocation.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cohort::detail {

/// One allocation in host memory holds this and then its table. It frees the chunks when it ends.
struct ChunkList {
  // The words of a table. The chunks' addresses follow them.
  static constexpr std::size_t size_word = 0;
  static constexpr std::size_t count_word = 1;
  static constexpr std::size_t first_chunk = 2;

  Record record;  ///< borrowed, for the label
  MemoryKind kind;
  unsigned shift;
  std::size_t chunk_bytes;
  std::size_t most_chunks;
  /// The table's copy that kernels read, unless the chunks are in host memory.
  Owner copy;

  /// A list with no chunks yet, which `owner` then shares. Throws if a size is negative or too
  /// large.
  static ChunkList& make(Owner& owner, std::string_view label, MemoryKind kind,
                         std::size_t least_chunk_size, std::size_t most_elements,
                         std::size_t element_bytes);

  std::uintptr_t* table() { return reinterpret_cast<std::uintptr_t*>(this + 1); }

  /// Allocates or frees chunks. If it throws, nothing has changed.
  void resize(std::size_t size);

 private:
  void free_from(std::size_t chunk) noexcept;
  static void destroy(void* list, std::size_t);
};

}  // namespace cohort::detail
