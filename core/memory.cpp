// Allocation in every memory space.
#include <cohort/core/backend_hooks.hpp>
#include <cohort/core/runtime.hpp>
#include <cohort/core/spaces.hpp>

#include <cstdint>
#include <new>

namespace cohort::detail {

void* allocate_bytes(MemoryKind kind, std::size_t bytes, std::string_view label) {
  require_initialized("the allocation", label);
  if (bytes == 0) return nullptr;
  if constexpr (has_gpu) {
    if (kind != MemoryKind::host) return allocate_on_gpu(kind, bytes, label);
  }
  void* const pointer = bytes <= PTRDIFF_MAX
                            ? operator new(bytes, std::align_val_t{memory_alignment}, std::nothrow)
                            : nullptr;
  if (pointer == nullptr) {
    fail(
        "cohort: out of host memory: the system refused %zu bytes for %s. Free other Views, or "
        "make the problem smaller.",
        bytes, quoted(label).c_str());
  }
  return pointer;
}

void free_bytes(MemoryKind kind, void* pointer, std::size_t bytes) noexcept {
  if (pointer == nullptr) return;
  try {
    // Host memory waits too, since a copy on some instance may still be using it.
    if (!inside_kernel) fence();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a failed device fails the next call too
  }
  if constexpr (has_gpu) {
    if (kind != MemoryKind::host) return free_on_gpu(kind, pointer, bytes);
  }
  operator delete(pointer, std::align_val_t{memory_alignment});
}

}  // namespace cohort::detail
