// A thread's own object, for code that may also run in static destructors.
#pragma once

namespace cohort::detail {

/// Null once the thread's objects have been destroyed, which comes before statics are.
template <class T>
T* per_thread() {
  static constinit thread_local bool destroyed = false;
  struct Holder {
    T value;
    ~Holder() { destroyed = true; }
  };
  if (destroyed) return nullptr;
  thread_local Holder holder;
  return &holder.value;
}

}  // namespace cohort::detail
