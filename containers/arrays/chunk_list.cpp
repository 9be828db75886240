#include <cohort/containers/arrays/chunk_list.hpp>

#include <cohort/containers/errors.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <bit>
#include <new>

namespace cohort::detail {

ChunkList& ChunkList::make(Owner& owner, std::string_view label, MemoryKind kind,
                           std::size_t least_chunk_size, std::size_t most_elements,
                           std::size_t element_bytes) {
  const std::size_t chunk_size =
      std::bit_ceil(checked_count("a DynamicView's chunk size", least_chunk_size, 0, 1U << 31));
  const std::size_t most_chunks =
      divide_up(checked_span(label, {1, {most_elements}, {1}}, element_bytes), chunk_size);
  const std::size_t words = sizeof(ChunkList) / sizeof(std::uintptr_t) + first_chunk + most_chunks;
  const NewAllocation made = allocate_record(MemoryKind::host, label, {1, {words}, {1}},
                                             sizeof(std::uintptr_t), alignof(ChunkList));
  owner = Owner(made.record);
  auto* const list = new (made.data) ChunkList{
      borrowed(made.record),      kind,        static_cast<unsigned>(std::countr_zero(chunk_size)),
      chunk_size * element_bytes, most_chunks, {}};
  list->table()[size_word] = list->table()[count_word] = 0;
  destroy_on_release(made.record, destroy, 1);
  return *list;
}

void ChunkList::resize(std::size_t size) {
  const std::string label = label_of(record);
  if (size > most_chunks << shift) {
    fail(
        "cohort: the DynamicView %s cannot have %td elements: it was made for at most %zu. Give "
        "its "
        "constructor a larger extent.",
        in_quotes(label).c_str(), static_cast<std::ptrdiff_t>(size), most_chunks << shift);
  }
  const std::size_t wanted = divide_up(size, std::size_t{1} << shift);
  std::uintptr_t& count = table()[count_word];
  const std::size_t before = count;
  try {
    for (; count < wanted; ++count) {
      table()[first_chunk + count] =
          reinterpret_cast<std::uintptr_t>(allocate_bytes(kind, chunk_bytes, label));
    }
  } catch (...) {
    free_from(before);
    throw;
  }
  free_from(wanted);
  table()[size_word] = size;
}

void ChunkList::free_from(std::size_t chunk) noexcept {
  for (std::uintptr_t& count = table()[count_word]; count > chunk; --count) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    free_bytes(kind, reinterpret_cast<void*>(table()[first_chunk + count - 1]), chunk_bytes);
  }
}

void ChunkList::destroy(void* list, std::size_t /*count*/) {
  static_cast<ChunkList*>(list)->free_from(0);
  static_cast<ChunkList*>(list)->~ChunkList();
}

}  // namespace cohort::detail
