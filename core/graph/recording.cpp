#include <cohort/core/graph/graph_backend.hpp>

#include <cohort/core/runtime/runtime.hpp>

namespace cohort::detail {

constinit thread_local Recording* current_recording = nullptr;

void refuse_recorded_fence(std::string_view label) {
  if (!is_recording()) return;
  fail(
      "cohort: a fence %s%scannot be recorded, since a replay does not return to the host. Remove "
      "it, as an instance runs its work in order, or move it out of record. A deep_copy, sort or "
      "resize fences unless it is given the instance, and so does a copy that the host must help "
      "with.",
      label.empty() ? "" : in_quotes(label).c_str(), label.empty() ? "" : " ");
}

void refuse_recorded_result(std::string_view label) {
  fail(
      "cohort: %s cannot be recorded, since its result goes to a variable or to memory that only "
      "the host can write. Give it a View in the instance's memory space, and read that after the "
      "replay.",
      in_quotes(label).c_str());
}

void refuse_other_instance(std::string_view label) {
  fail(
      "cohort: %s cannot be recorded, since it is on another instance than the one given to "
      "record. Give it that instance, or move it out of record. An instance of the same space "
      "joins the recording with other.wait(instance.event()).",
      in_quotes(label).c_str());
}

void require_graph(const Recording* graph) {
  require_initialized("a replay");
  if (graph == nullptr) fail("cohort: this graph is empty. Assign it the result of record first.");
}

void check_loop(const int* again) {
  if (again == nullptr) {
    fail("cohort: replay_while was given a View that has no memory. Construct it with a label.");
  }
  if (!is_recording()) return;
  fail(
      "cohort: replay_while cannot be recorded, since on some GPUs the host tests its condition. "
      "Record what comes before and after it as graphs of their own.");
}

void keep_in_recording(Owned owned) {
  current_recording->keep(std::shared_ptr<void>(owned.object, owned.destroy));
}

Recording::~Recording() {
  objects_.clear();
  for (const Record record : views_) release(record);
}

void Recording::keep(Record record) {
  if (!is_counted(record)) return;
  const std::lock_guard lock(mutex_);
  if (views_.insert(record).second) add_share(record);
}

void Recording::keep(std::shared_ptr<void> object) {
  const std::lock_guard lock(mutex_);
  objects_.push_back(std::move(object));
}

void Recording::destroy(Recording* graph) noexcept {
  is_recording() ? keep_in_recording(Owned(graph)) : delete graph;
}

Recording::Scope::Scope(Recording& recording, const void* space) {
  if (is_recording()) {
    fail(
        "cohort: a graph cannot be made inside record. Make it before, and call its replay() in "
        "this place.");
  }
  if (inside_kernel) fail("cohort: a graph cannot be made inside a kernel. Make it before.");
  recording.origin = space;
  current_recording = &recording;
}

Recording::Scope::~Scope() {
  current_recording->origin = nullptr;
  current_recording = nullptr;
}

ViewInitialization::ViewInitialization(bool on_gpu) noexcept : recording_(current_recording) {
  if (recording_ == nullptr) return;
  if (recording_->is_on_gpu == on_gpu && recording_->origin != nullptr) {
    recording_->initializes_view = true;
  } else {
    current_recording = nullptr;
  }
}

ViewInitialization::~ViewInitialization() {
  if (recording_ == nullptr) return;
  recording_->initializes_view = false;
  current_recording = recording_;
}

const void* ViewInitialization::recorded_gpu_space() const noexcept {
  return is_recording() && recording_->is_on_gpu ? recording_->origin : nullptr;
}

bool ViewInitialization::finish_in_recording() const {
  if (is_recording()) recording_->order_after_origin();
  return is_recording();
}

}  // namespace cohort::detail
