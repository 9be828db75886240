// Events: places in an instance's queue, for other instances and the host to wait for.
#pragma once

namespace cohort::detail {

/// What `instance.event()` returns, on every space; programs name it `Space::event_type`. It has
/// passed once the work that was on the instance then has ended. Copies are the same event, and may
/// outlive the instance. A default-constructed one has passed, and has no time.
class InstanceEvent {
 public:
  InstanceEvent() = default;
  InstanceEvent(const InstanceEvent& other) noexcept;
  InstanceEvent& operator=(InstanceEvent other) noexcept;
  ~InstanceEvent();

  /// Makes the host wait until it has passed. Throws Error if a GPU kernel has failed.
  void wait() const;
  /// Does not wait.
  bool has_passed() const;
  /// Waits for both events, and gives the time from `earlier` to this one. Throws Error unless both
  /// are of one GPU, or both of the host.
  double seconds_since(const InstanceEvent& earlier) const;

  /// An event that passes now.
  friend InstanceEvent event_on_host();
  /// Takes over a vendor's event.
  friend InstanceEvent event_on_gpu(int device, void* handle, void (*destroy)(void*));
  /// Null unless it is a GPU's.
  friend void* gpu_handle_of(const InstanceEvent& event);
  /// For a new event of an instance that this thread is recording. It is only an edge of the graph.
  friend void mark_as_recorded(InstanceEvent& event);
  /// For an instance, of the host or a GPU, that is to wait for it. Throws for an event of another
  /// recording, or of the other side's.
  friend bool is_of_this_recording(const InstanceEvent& event, bool on_gpu);

 private:
  struct State;
  State* state_ = nullptr;
};

InstanceEvent event_on_host();
InstanceEvent event_on_gpu(int device, void* handle, void (*destroy)(void*));

}  // namespace cohort::detail
