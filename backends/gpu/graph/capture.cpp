#include <cohort/backends/gpu/graph/capture.hpp>

#include <cohort/backends/gpu/graph/loop_body.hpp>
#include <cohort/backends/gpu/vendor/graph.hpp>

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>
#include <span>

namespace cohort::detail {
namespace {

constinit thread_local OwnCapture* own_capture = nullptr;

/// What Cohort keeps for a graph that the program captures itself.
struct ProgramsCapture {
  std::uint64_t id = 0;
  GraphMemory memory;
  std::vector<std::shared_ptr<void>> objects;
  /// The runtime's callback may not free memory, so it only sets this.
  std::atomic<bool> is_gone{false};
};

struct ProgramsCaptures {
  std::mutex mutex;
  /// The latest is first.
  std::list<ProgramsCapture> all;
};

ProgramsCaptures& programs_captures() {
  static auto& kept = *new ProgramsCaptures;  // Never destroyed, since graphs may outlive it.
  return kept;
}

/// Destroys the entries with no lock held, since an entry may hold a graph of Cohort's.
void drop_finished_captures(bool even_with_objects) {
  std::list<ProgramsCapture> gone;
  auto& [mutex, all] = programs_captures();
  std::unique_lock lock(mutex);
  for (auto entry = all.begin(); entry != all.end();) {
    const auto here = entry++;
    if (here->is_gone && (even_with_objects || here->objects.empty())) {
      gone.splice(gone.end(), all, here);
    }
  }
  lock.unlock();
  vendor::outside_capture([&] { gone.clear(); });
}

void with_programs_capture(vendor::Stream stream, std::uint64_t id,
                           FunctionRef<void(ProgramsCapture&)> use) {
  auto& [mutex, all] = programs_captures();
  std::unique_lock lock(mutex);
  auto found = std::ranges::find(all, id, &ProgramsCapture::id);
  if (found == all.end()) {
    found = all.emplace(all.begin());
    found->id = id;
    vendor::call_after_graph(
        stream, [](void* entry) { static_cast<ProgramsCapture*>(entry)->is_gone = true; }, &*found);
    lock.unlock();
    drop_finished_captures(/*even_with_objects=*/false);  // Freeing a View would end the capture.
  } else {
    lock.unlock();
  }
  use(*found);
}

}  // namespace

SharedInstance share(GpuInstance& instance) {
  retain(&instance);
  return {&instance, [](GpuInstance* shared) { release(shared); }};
}

OwnCapture::OwnCapture(GraphMemory& its_memory, LoopBody& its_body, GpuInstance& first)
    : memory(its_memory), body(its_body), origin(first), id(vendor::capture_id(first.stream)) {
  own_capture = this;
}

OwnCapture::~OwnCapture() { own_capture = nullptr; }

OwnCapture* OwnCapture::current() { return is_recording() ? own_capture : nullptr; }

bool OwnCapture::includes(GpuInstance& instance) {
  const auto is_it = [&](const SharedInstance& other) { return other.get() == &instance; };
  if (&instance == &origin || std::ranges::any_of(others, is_it)) return true;
  if (vendor::capture_id(instance.stream) != id) return false;
  others.push_back(share(instance));
  return true;
}

void OwnCapture::join_others() const {
  for (const SharedInstance& other : others) {
    vendor::wait_in_stream(origin.stream, event_in(other->stream).get());
  }
}

GpuInstance& instance_while_recording(GpuInstance& wanted) {
  if (own_capture != nullptr) {
    return is_recording() && own_capture->stands_for == &wanted ? own_capture->origin : wanted;
  }
  if (!is_recording() && vendor::is_being_captured(wanted.stream)) outside_gpu_recordings([] {});
  return wanted;
}

void require_recorded(GpuInstance& instance, std::string_view label) {
  if (!is_recording()) return;
  if (own_capture == nullptr || !own_capture->includes(instance)) refuse_other_instance(label);
}

bool with_graph_memory(vendor::Stream stream, FunctionRef<void(GraphMemory&)> use) {
  if (OwnCapture* const own = OwnCapture::current()) {
    use(own->memory);
    return true;
  }
  const std::optional<std::uint64_t> id = vendor::capture_id(stream);
  if (id) with_programs_capture(stream, *id, [&](ProgramsCapture& entry) { use(entry.memory); });
  return id.has_value();
}

void keep_in_programs_capture(vendor::Stream stream, std::shared_ptr<void> object) {
  with_programs_capture(stream, vendor::capture_id(stream).value_or(0),
                        [&](ProgramsCapture& entry) { entry.objects.push_back(object); });
}

void give_back_capture_memory() { drop_finished_captures(/*even_with_objects=*/true); }

void launch_captured(vendor::Stream stream, const LaunchRequest& request, GraphMemory& memory) {
  using Use = GraphMemory::Use;
  const std::string_view label = request.call.label;
  if (!std::ranges::all_of(std::span(request.targets, request.target_count), &Target::direct)) {
    refuse_recorded_result(label);
  }
  const auto reserve = [&](Use use, std::size_t bytes) {
    return memory.reserve(stream, use, bytes, label);
  };
  LaunchMemory& pointers = *request.memory;
  pointers.level1 = reserve(Use::level1, request.level1_bytes);
  pointers.partials = reserve(Use::partials, request.partial_bytes);
  pointers.counters = reinterpret_cast<unsigned*>(reserve(Use::counters, request.counter_bytes));

  FunctorInMemory in_memory{nullptr};
  void* arguments[] = {const_cast<void*>(request.functor), request.kernel_object};
  if (request.functor_bytes_to_copy > 0) {
    in_memory.pointer =
        memory.upload(stream.device, request.functor, request.functor_bytes_to_copy, label);
    arguments[0] = &in_memory;
  }
  if (char* const states = reserve(Use::tile_states, request.tile_state_bytes)) {
    // Every replay has the same stamp, so it must clear what the last one left.
    vendor::fill(stream, states, 0, request.tile_state_bytes);
    pointers.stamped = reinterpret_cast<std::uint64_t*>(states);
    pointers.stamp = 2;
  }
  vendor::launch(stream, request.call, arguments);
  OwnCapture* const own = OwnCapture::current();
  if (own != nullptr && own->origin.stream == stream) own->body.add(request, arguments[0]);
}

}  // namespace cohort::detail
