// Allocation in every memory space.
#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/base/spaces.hpp>
#include <cohort/core/profile/profiler.hpp>
#include <cohort/core/runtime/profiling.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <sys/mman.h>

#include <cstdint>
#include <cstring>
#include <memory>
#include <new>

namespace cohort::detail {

static bool is_gpu_memory(MemoryKind kind) {
  return kind != MemoryKind::host && gpu_runtime() != nullptr;
}

void refuse_allocation(MemoryKind kind, std::size_t bytes, std::string_view label,
                       std::string_view remark) {
  const char* const space =
      is_gpu_memory(kind) ? gpu_runtime()->profiler().name_of(kind) : HostSpace::name();
  throw OutOfMemoryError(space, bytes, label, remark);
}

void advise_huge_pages([[maybe_unused]] void* pointer, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, pointer, bytes) != nullptr) {
    madvise(pointer, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
}

bool has_only_zeros(const void* object, std::size_t bytes) {
  const auto* const first = static_cast<const unsigned char*>(object);
  return first[0] == 0 && std::memcmp(first, first + 1, bytes - 1) == 0;
}

void* allocate_on_host(std::size_t bytes, std::string_view label) {
  const auto attempt = [&] {
    return bytes <= PTRDIFF_MAX
               ? operator new(bytes, std::align_val_t{memory_alignment}, std::nothrow)
               : nullptr;
  };
  void* pointer = attempt();
  if (pointer == nullptr) {
    host_runtime()->give_back_memory();
    pointer = attempt();
  }
  if (pointer == nullptr) refuse_allocation(MemoryKind::host, bytes, label);
  return pointer;
}

void free_on_host(void* pointer) noexcept {
  operator delete(pointer, std::align_val_t{memory_alignment});
}

void* allocate_bytes(MemoryKind kind, std::size_t bytes, std::string_view label, Placement place) {
  require_initialized("the allocation", label);
  if (bytes == 0) return nullptr;
  const profile::Call call(profile::Activity::memory, "allocating");
  void* const pointer = is_gpu_memory(kind) ? gpu_runtime()->allocate(kind, bytes, label, place)
                                            : allocate_on_host(bytes, label);
  if (is_profiling()) report_allocation(kind, pointer, bytes, label);
  return pointer;
}

void free_bytes(MemoryKind kind, void* pointer, std::size_t bytes) noexcept {
  if (pointer == nullptr) return;
  const profile::Call call(profile::Activity::memory, "freeing");
  // Host memory waits too, since a copy on some instance may still be using it.
  const bool waits = is_gpu_memory(kind) ? !gpu_runtime()->frees_in_stream_order(pointer)
                                         : !inside_kernel || kind != MemoryKind::host;
  if (waits) {
    const profile::Call waiting(profile::Activity::wait);
    const auto wait = [] { fence_unreported(); };
    gpu_runtime() != nullptr ? gpu_runtime()->defer_faults(wait) : wait();
  }
  if (is_profiling()) report_free(pointer);
  if (is_gpu_memory(kind)) return gpu_runtime()->deallocate(kind, pointer, bytes);
  free_on_host(pointer);
}

}  // namespace cohort::detail
