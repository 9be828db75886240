#include <cohort/core/malloc.hpp>

#include <cohort/core/graph/recording.hpp>

#include <map>
#include <mutex>
#include <utility>

namespace cohort::detail {
namespace {

struct Ledger {
  std::mutex mutex;
  std::map<std::pair<MemoryKind, void*>, RawBlock> blocks;
};

Ledger& ledger() {
  static Ledger& kept = *new Ledger;  // Never destroyed, since static objects free memory too.
  return kept;
}

RawBlock look_up(MemoryKind kind, void* pointer, bool forget) {
  const std::scoped_lock lock(ledger().mutex);
  const auto found = ledger().blocks.find({kind, pointer});
  if (found == ledger().blocks.end()) {
    fail(
        "cohort: %p is not a live block from kokkos_malloc in this memory space. Free each block "
        "once, and name the space that it came from.",
        pointer);
  }
  return forget ? ledger().blocks.extract(found).mapped() : found->second;
}

/// A block that was freed under `record`, and that each replay may still use.
struct FreedWithGraph {
  MemoryKind kind;
  void* pointer;
  std::size_t bytes;
  ~FreedWithGraph() { free_bytes(kind, pointer, bytes); }
};

}  // namespace

void* allocate_raw(MemoryKind kind, std::size_t bytes, std::string_view label) {
  void* const pointer = allocate_bytes(kind, bytes, label);
  const std::scoped_lock lock(ledger().mutex);
  if (pointer != nullptr) ledger().blocks[{kind, pointer}] = {bytes, std::string(label)};
  return pointer;
}

RawBlock find_raw(MemoryKind kind, void* pointer) { return look_up(kind, pointer, false); }

void free_raw(MemoryKind kind, void* pointer) {
  if (pointer == nullptr) return;
  const std::size_t bytes = look_up(kind, pointer, true).bytes;
  if (is_recording()) return keep_in_recording(Owned(new FreedWithGraph{kind, pointer, bytes}));
  free_bytes(kind, pointer, bytes);
}

}  // namespace cohort::detail
