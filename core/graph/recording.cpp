#include <cohort/core/graph/graph_backend.hpp>

#include <cohort/core/runtime/runtime.hpp>

#include <chrono>
#include <shared_mutex>
#include <string>
#include <utility>

namespace cohort::detail {

constinit thread_local Recording* current_recording = nullptr;
constinit std::atomic<bool> some_thread_records_gpu{false};

namespace {

struct GpuRecordings {
  /// A recording holds it alone, and waits for the device share it.
  std::shared_timed_mutex turn;
  /// Guards `dropped`, and changes of some_thread_records_gpu.
  std::mutex mutex;
  std::vector<Record> dropped;
};

GpuRecordings& gpu_recordings() {
  static auto& kept = *new GpuRecordings;  // Never destroyed, since static objects fence too.
  return kept;
}

constinit thread_local bool this_thread_records_gpu = false;

[[noreturn]] void refuse_fence(std::string_view label) {
  fail(
      "cohort: a fence %s%scannot be recorded, since a replay does not return to the host. Remove "
      "it, as an instance runs its work in order, or move it out of record. A deep_copy, sort or "
      "resize fences unless it is given the instance, and so does a copy that the host must help "
      "with.",
      label.empty() ? "" : in_quotes(label).c_str(), label.empty() ? "" : " ");
}

}  // namespace

void outside_gpu_recordings(FunctionRef<void()> wait) {
  if (this_thread_records_gpu) refuse_fence({});
  constexpr std::chrono::seconds patience(10);
  std::shared_lock lock(gpu_recordings().turn, std::try_to_lock);
  if (!lock && !lock.try_lock_until(std::chrono::system_clock::now() + patience)) {
    fail(
        "cohort: a fence of the whole GPU, or work on an instance that is being recorded, has "
        "waited %d s for another thread's record to end. Do not wait for this thread inside "
        "record, or give it an instance of its own and fence only that.",
        static_cast<int>(patience.count()));
  }
  wait();
}

bool release_after_gpu_recording(Record record) {
  const std::lock_guard lock(gpu_recordings().mutex);
  if (!some_thread_records_gpu) return false;
  add_share(record);
  gpu_recordings().dropped.push_back(record);
  return true;
}

void refuse_recorded_fence(std::string_view label) {
  if (is_recording()) refuse_fence(label);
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
      label.empty() ? "a kernel or copy" : in_quotes(label).c_str());
}

void require_graph(const Recording* graph) {
  require_initialized("a replay");
  if (graph == nullptr) fail("cohort: this graph is empty. Assign it the result of record first.");
}

void check_loop(const int* again) {
  if (again == nullptr) {
    fail("cohort: replay_while was given a View that has no memory. Construct it with a label.");
  }
  if (is_recording()) refuse_recorded_loop();
}

void refuse_recorded_loop() {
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

std::uint64_t Recording::next_serial() {
  static constinit std::atomic<std::uint64_t> last{0};
  return ++last;
}

void refuse_nested_graph() {
  if (is_recording() || this_thread_records_gpu) {
    fail(
        "cohort: a graph cannot be made inside record. Make it before, and call its replay() in "
        "this place.");
  }
  if (inside_kernel) fail("cohort: a graph cannot be made inside a kernel. Make it before.");
}

Recording::Scope::Scope(Recording& recording, const void* space) : recording_(recording) {
  refuse_nested_graph();
  if (recording.is_on_gpu) {
    gpu_recordings().turn.lock();
    const std::lock_guard lock(gpu_recordings().mutex);
    some_thread_records_gpu = this_thread_records_gpu = true;
  }
  recording.origin = space;
  current_recording = &recording;
}

Recording::Scope::~Scope() {
  recording_.origin = nullptr;
  current_recording = nullptr;
  if (!recording_.is_on_gpu) return;
  std::unique_lock lock(gpu_recordings().mutex);
  some_thread_records_gpu = this_thread_records_gpu = false;
  const std::vector<Record> dropped = std::exchange(gpu_recordings().dropped, {});
  lock.unlock();
  gpu_recordings().turn.unlock();
  for (const Record record : dropped) release(record);
}

ViewInitialization::ViewInitialization(bool on_gpu) noexcept
    : recording_(current_recording),
      belongs_to_graph_(is_recording() && recording_->is_on_gpu == on_gpu &&
                        recording_->origin != nullptr) {
  if (!belongs_to_graph_ || !on_gpu) current_recording = nullptr;
}

ViewInitialization::~ViewInitialization() { current_recording = recording_; }

const void* ViewInitialization::recorded_gpu_space() const noexcept {
  return is_recording() ? recording_->origin : nullptr;
}

bool ViewInitialization::finish_in_recording(void* data, std::size_t bytes) const {
  if (belongs_to_graph_) recording_->add_new_view(data, bytes);
  return is_recording();
}

}  // namespace cohort::detail
