// What launches, copies and fences need to know of `record`. core/graph.hpp has the public calls.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

namespace cohort::detail {

// Both are in graph_backend.hpp.
class Recording;
template <class Queue>
class GraphBackend;

/// The graph that this thread's launches go into instead of running, or null.
extern constinit thread_local Recording* current_recording;

inline bool is_recording() noexcept {
  return __builtin_expect(current_recording != nullptr, false);
}

/// Throws if this thread is recording. `label` is the fence's.
void refuse_recorded_fence(std::string_view label);
/// For a kernel whose result would go to a variable, or to memory that it cannot reach.
[[noreturn]] void refuse_recorded_result(std::string_view label);
/// For work on an instance that is no part of this thread's recording.
[[noreturn]] void refuse_other_instance(std::string_view label);

/// A recording takes a share in each View that its thread copies. This is for the Views in an
/// object of which a launch takes only the bytes or the pointers.
template <class T>
void keep_views_of([[maybe_unused]] const T& object) {
  if constexpr (std::is_copy_constructible_v<T> && !std::is_trivially_destructible_v<T>) {
    if (is_recording()) static_cast<void>(T(object));
  }
}

/// An object on the heap, with its type erased.
struct Owned {
  template <class T>
  explicit Owned(T* made)
      : object(made), destroy([](void* erased) { delete static_cast<T*>(erased); }) {}

  void* object;
  void (*destroy)(void*);
};

/// The graph that is being recorded destroys `owned` when it is destroyed itself.
void keep_in_recording(Owned owned);

template <class T>
T& kept_in_recording(T* made) {
  keep_in_recording(Owned(made));
  return *made;
}

/// While it lives, a new View that was given no instance is initialized. Under `record`, a GPU's
/// graph takes that work if it is a GPU's. Any other runs at once, since the program's host code
/// may use the View next, and the fence that ends it does not throw.
class ViewInitialization {
 public:
  explicit ViewInitialization(bool on_gpu) noexcept;
  ViewInitialization(const ViewInitialization&) = delete;
  ViewInitialization& operator=(const ViewInitialization&) = delete;
  ~ViewInitialization();

  /// The GPU's execution space object that is being recorded, or null.
  const void* recorded_gpu_space() const noexcept;
  /// Call it in place of that fence. False if the fence is still needed. Each replay of a host's
  /// graph resets these bytes, if the host initialized them.
  bool finish_in_recording(void* data, std::size_t bytes) const;

 private:
  Recording* recording_;
  /// It runs on the side of the graph that `record` is making, host or GPU.
  bool belongs_to_graph_;
};

}  // namespace cohort::detail
