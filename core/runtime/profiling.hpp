// How the library's templates report regions, kernels and allocations. core/tools has the rest.
#pragma once

#include <cohort/core/base/spaces.hpp>
#include <cohort/core/base/type_name.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <typeinfo>

namespace cohort {
namespace detail {

/// Whether a tool, a vendor's profiler or a callback may be listening.
extern bool profiler_listens;

inline bool is_profiling() {
  return __builtin_expect(__atomic_load_n(&profiler_listens, __ATOMIC_RELAXED), false);
}

/// True from initialize to finalize, if a Kokkos Tools library was named.
bool tool_is_loaded() noexcept;

void report_push(std::string_view name);
void report_pop() noexcept;

void report_allocation(MemoryKind kind, const void* pointer, std::size_t bytes,
                       std::string_view label);
void report_free(const void* pointer) noexcept;

template <class T>
const char* mangled_name() {
#ifdef __cpp_rtti
  return std::is_void_v<T> ? nullptr : typeid(T).name();
#else
  return nullptr;
#endif
}

enum class KernelKind : std::uint8_t { parallel_for, parallel_reduce, parallel_scan };

/// Reports a kernel's begin, and its end on destruction, so that an exception ends the event too.
/// Launches and fences within it count as a part of it, since tools expect one kernel at a time.
class KernelEvent {
 public:
  KernelEvent() = default;
  KernelEvent(const KernelEvent&) = delete;
  KernelEvent& operator=(const KernelEvent&) = delete;
  ~KernelEvent() {
    if (open_) close(kind_, id_);
  }

  /// A kernel with no label is named after `Functor` and `Tag`.
  template <class Functor, class Tag = void, class Space>
  void begin(KernelKind kind, std::string_view label, const Space& instance) {
    if (!is_profiling() || is_nested()) return;
    id_ = open(kind, label, Space::name(), instance.impl_instance_id(), signature_with<Functor>(),
               std::is_void_v<Tag> ? nullptr : signature_with<Tag>(), mangled_name<Functor>());
    kind_ = kind;
    open_ = true;
  }

  [[gnu::cold]] static bool is_nested() noexcept;

 private:
  friend class InitializationEvent;

  // Static, so that the event's address does not escape and it stays in registers.
  [[gnu::cold]] static std::uint64_t open(KernelKind kind, std::string_view label,
                                          const char* space, std::uint32_t instance,
                                          const char* functor, const char* tag,
                                          const char* mangled);
  [[gnu::cold]] static void close(KernelKind kind, std::uint64_t id) noexcept;

  std::uint64_t id_ = 0;
  KernelKind kind_ = KernelKind::parallel_for;
  bool open_ = false;
};

/// Reports, as a kernel, that the elements of the new allocation at `data` get their first values.
/// It is all out of line, since every View type would otherwise compile it.
class InitializationEvent {
 public:
  InitializationEvent(const void* data, bool by_memset, const char* space, std::uint32_t instance);
  ~InitializationEvent();

 private:
  KernelEvent event_;
};

/// One end of a deep_copy, for tools.
struct CopiedData {
  MemoryKind kind;
  const volatile void* data;
  /// Gives the label of `view`. Both are null for a plain value.
  std::string (*label)(const void* view) = nullptr;
  const void* view = nullptr;

  template <class V>
  static CopiedData of(const V& view) {
    return {V::memory_space::kind, view.data(), label_of<V>, &view};
  }
  template <class T>
  static CopiedData of_value(const T& value) {
    return {MemoryKind::host, __builtin_addressof(value)};
  }

 private:
  template <class V>
  static std::string label_of(const void* view) {
    return static_cast<const V*>(view)->label();
  }
};

/// Reports a deep_copy's begin, and its end on destruction.
class CopyEvent {
 public:
  CopyEvent() = default;
  CopyEvent(const CopyEvent&) = delete;
  CopyEvent& operator=(const CopyEvent&) = delete;
  ~CopyEvent() {
    if (open_) close();
  }

  /// Call it only if is_profiling().
  [[gnu::cold]] void begin(const CopiedData& to, const CopiedData& from, std::size_t bytes);

 private:
  [[gnu::cold]] static void close() noexcept;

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
