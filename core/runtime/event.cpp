#include <cohort/core/runtime/event.hpp>

#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/graph/graph_backend.hpp>
#include <cohort/core/profile/profiler.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <utility>

namespace cohort::detail {

struct InstanceEvent::State {
  static constexpr int host = -1;

  int device = host;
  std::unique_ptr<void, void (*)(void*)> handle{nullptr, nullptr};
  std::chrono::steady_clock::time_point host_time;
  std::atomic<int> references{1};
  /// The serial number of the recording that it was made in, or 0.
  std::uint64_t recording = 0;

  void refuse_if_recorded() const {
    if (recording == 0) return;
    fail(
        "cohort: an event that was made inside record only orders the instances of that recording, "
        "and the host cannot wait for it or time it. Take an event after replay() instead.");
  }

  std::string place() const { return device == host ? "the host" : format_text("GPU %d", device); }
};

InstanceEvent::InstanceEvent(const InstanceEvent& other) noexcept : state_(other.state_) {
  if (state_ != nullptr) state_->references.fetch_add(1, std::memory_order_relaxed);
}

InstanceEvent& InstanceEvent::operator=(InstanceEvent other) noexcept {
  std::swap(state_, other.state_);
  return *this;
}

InstanceEvent::~InstanceEvent() {
  if (state_ != nullptr && state_->references.fetch_sub(1, std::memory_order_acq_rel) == 1) {
    delete state_;
  }
}

void InstanceEvent::wait() const {
  if (state_ != nullptr) state_->refuse_if_recorded();
  const profile::Call call(profile::Activity::wait, "an event");
  if (void* const handle = gpu_handle_of(*this)) gpu_runtime()->wait_for_event(handle);
}

bool InstanceEvent::has_passed() const {
  if (state_ != nullptr) state_->refuse_if_recorded();
  void* const handle = gpu_handle_of(*this);
  return handle == nullptr || gpu_runtime()->has_passed(handle);
}

double InstanceEvent::seconds_since(const InstanceEvent& earlier) const {
  if (state_ == nullptr || earlier.state_ == nullptr) {
    fail("cohort: a default-constructed event has no time. Get both from instance.event().");
  }
  state_->refuse_if_recorded();
  earlier.state_->refuse_if_recorded();
  if (state_->device != earlier.state_->device) {
    fail(
        "cohort: an event of %s cannot be timed from one of %s, which has another clock. Take both "
        "from one instance, or use a Timer and fences.",
        state_->place().c_str(), earlier.state_->place().c_str());
  }
  if (state_->device == State::host) {
    return std::chrono::duration<double>(state_->host_time - earlier.state_->host_time).count();
  }
  earlier.wait();
  wait();
  return gpu_runtime()->seconds_between(gpu_handle_of(earlier), gpu_handle_of(*this)).value_or(0);
}

InstanceEvent event_on_host() {
  require_initialized("an event");
  InstanceEvent event;
  event.state_ = new InstanceEvent::State;
  event.state_->host_time = std::chrono::steady_clock::now();
  return event;
}

InstanceEvent event_on_gpu(int device, void* handle, void (*destroy)(void*)) {
  InstanceEvent event;
  event.state_ = new InstanceEvent::State{device, {handle, destroy}, {}};
  return event;
}

void mark_as_recorded(InstanceEvent& event) { event.state_->recording = current_recording->serial; }

bool is_of_this_recording(const InstanceEvent& event, bool on_gpu) {
  if (event.state_ == nullptr) return false;
  const bool is_ours = is_recording() && current_recording->is_on_gpu == on_gpu &&
                       current_recording->serial == event.state_->recording;
  if (!is_ours) event.state_->refuse_if_recorded();
  return is_ours;
}

void* gpu_handle_of(const InstanceEvent& event) {
  return event.state_ != nullptr ? event.state_->handle.get() : nullptr;
}

}  // namespace cohort::detail
