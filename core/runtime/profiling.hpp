// What profilers are told: named regions, kernels and allocations.
#pragma once

#include <cohort/core/base/spaces.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <typeinfo>

namespace cohort {
namespace detail {

/// Whether a tool, a vendor's profiler or a callback is listening.
extern bool profiler_listens;

inline bool is_profiling() {
  return __builtin_expect(__atomic_load_n(&profiler_listens, __ATOMIC_RELAXED), false);
}

/// True from initialize to finalize, if a Kokkos Tools library was named.
bool tool_is_loaded() noexcept;

void report_push(std::string_view name);
void report_pop() noexcept;

enum class KernelKind : std::uint8_t { parallel_for, parallel_reduce, parallel_scan };

/// Returns the id that report_end needs. `device` is in the tools' encoding.
std::uint64_t report_begin(KernelKind kind, std::string_view name, std::uint32_t device);
void report_end(KernelKind kind, std::uint64_t id) noexcept;

void report_allocation(MemoryKind kind, const void* pointer, std::size_t bytes,
                       std::string_view label);
void report_free(const void* pointer) noexcept;

/// A memory space's name, as tools take it.
struct SpaceHandle {
  char name[64];
};

enum class MemoryEvent : std::uint8_t { allocate, deallocate };
using MemoryCallback = void (*)(SpaceHandle space, const char* label, const void* pointer,
                                std::uint64_t bytes);

/// In place of the tool's, or of an earlier one. Null removes it.
void set_memory_callback(MemoryEvent event, MemoryCallback callback);

template <class T>
const char* mangled_name() {
#ifdef __cpp_rtti
  return std::is_void_v<T> ? nullptr : typeid(T).name();
#else
  return nullptr;
#endif
}

/// Reports a kernel's begin, and its end on destruction, so that an exception ends the event too.
/// Launches within it count as a part of it, since tools expect one kernel at a time.
class KernelEvent {
 public:
  KernelEvent() = default;
  KernelEvent(const KernelEvent&) = delete;
  KernelEvent& operator=(const KernelEvent&) = delete;
  ~KernelEvent() {
    if (open_) close(kind_, id_);
  }

  /// A kernel with no label is named after `Functor` and `Tag`.
  template <class Space, class Functor, class Tag = void>
  void begin(KernelKind kind, std::string_view label) {
    if (!is_profiling() || is_nested()) return;
    id_ = open(kind, label, Space::name(), mangled_name<Functor>(), mangled_name<Tag>());
    kind_ = kind;
    open_ = true;
  }

 private:
  // Static, so that the event's address does not escape and it stays in registers.
  [[gnu::cold]] static bool is_nested() noexcept;
  [[gnu::cold]] static std::uint64_t open(KernelKind kind, std::string_view label,
                                          const char* space, const char* functor, const char* tag);
  [[gnu::cold]] static void close(KernelKind kind, std::uint64_t id) noexcept;

  std::uint64_t id_ = 0;
  KernelKind kind_ = KernelKind::parallel_for;
  bool open_ = false;
};

}  // namespace detail

/// Opens a named region in a profiler's report. Regions nest.
inline void push_region(std::string_view name) {
  if (detail::is_profiling()) detail::report_push(name);
}

/// Closes the innermost region, if there is one.
inline void pop_region() noexcept {
  if (detail::is_profiling()) detail::report_pop();
}

/// A region for as long as it lives.
class [[nodiscard]] ScopedRegion {
 public:
  explicit ScopedRegion(std::string_view name) { push_region(name); }
  ScopedRegion(const ScopedRegion&) = delete;
  ScopedRegion& operator=(const ScopedRegion&) = delete;
  ~ScopedRegion() { pop_region(); }
};

}  // namespace cohort
