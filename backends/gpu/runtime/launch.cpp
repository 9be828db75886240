// One launch on a GPU, in three steps: prepare, enqueue and collect.
#include <cohort/backends/gpu/graph/capture.hpp>
#include <cohort/backends/gpu/memory/allocations.hpp>
#include <cohort/backends/gpu/profile/stream_timer.hpp>
#include <cohort/backends/gpu/runtime/devices.hpp>
#include <cohort/backends/gpu/runtime/instance.hpp>
#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <algorithm>
#include <cfenv>
#include <chrono>
#include <cstring>
#include <span>
#include <utility>

namespace cohort::detail {
namespace {

template <class Word>
bool is_set(Word& word) {
  return std::atomic_ref(word).load(std::memory_order_acquire) != 0;
}

void check_devices(GpuInstance& instance, const LaunchRequest& request) {
  for (const Target& target : std::span(request.targets, request.target_count)) {
    if (!target.direct) continue;
    require_reach(&instance, target.pointer, "the reduce or scan", request.call.label);
  }
  note_views_out_of_reach(instance.device.id, request.call.label, request.functor,
                          request.functor_bytes);
}

/// Constructing it prepares the launch: it reserves memory and points the kernel's arguments there.
class GpuLaunch {
 public:
  GpuLaunch(GpuInstance& instance, const LaunchRequest& request)
      : instance_(instance), buffers_(instance.buffers), request_(request) {
    stage_results();
    lock_ = lock_and_reserve(buffers_.mutex, [&] { reserve_buffers(); });
  }

  /// Puts the kernel in the stream. The next launch can then have the buffers.
  void enqueue() {
    FunctorInMemory in_memory{buffers_.functor.data()};
    void* arguments[] = {const_cast<void*>(request_.functor), request_.kernel_object};
    if (const std::size_t bytes = request_.functor_bytes_to_copy; bytes > 0) {
      vendor::copy(instance_.stream, buffers_.functor.data(), request_.functor, bytes);
      // The functor may lie in pinned memory, which the copy reads only when it runs.
      vendor::wait(instance_.stream);
      arguments[0] = &in_memory;
    }
    {
      const StreamTimer timer(&instance_, request_.call, *request_.facts);
      vendor::launch(instance_.stream, request_.call, arguments);
    }
    buffers_.level1.clear_if_above(instance_.most_kept_level1(), instance_.stream);
    lock_.unlock();
  }

  /// Waits for the results that go to the host, if any do, and writes them.
  void collect() {
    if (!staging_) return;
    const profile::Call wait(profile::Activity::wait);
    host_joins_ ? join_partials() : copy_results();
    buffers_.return_staging(std::move(*staging_));
  }

 private:
  char* reserve(GpuBuffer& buffer, std::size_t bytes) const {
    return buffer.reserve(bytes, instance_.stream, request_.call.label);
  }

  /// Results that the kernel cannot reach go through pinned memory: either a flag and the finished
  /// results, or each block's partial result.
  void stage_results() {
    const std::span targets(request_.targets, request_.target_count);
    if (std::ranges::all_of(targets, &Target::direct)) return;
    const bool polls = instance_.may_poll();
    host_joins_ = polls && request_.host_join_words > 0;
    staging_.emplace(buffers_.take_staging());
    LaunchMemory& memory = *request_.memory;
    if (host_joins_) {
      const std::size_t bytes = request_.host_join_words * sizeof(std::uint64_t);
      memory.stamped =
          static_cast<std::uint64_t*>(std::memset(reserve(*staging_, bytes), 0, bytes));
      memory.stamp = 2;  // Any even stamp but 0, since the memory was just cleared.
      return;
    }
    const auto room_for = [](const Target& target) {
      return target.direct ? 0 : round_up(larger(target.bytes, 1), memory_alignment);
    };
    std::size_t bytes = memory_alignment;
    for (const Target& target : targets) bytes += room_for(target);
    char* const start = reserve(*staging_, bytes);
    if (polls) memory.done = ::new (start) unsigned{0};
    destinations_.assign(targets.begin(), targets.end());
    for (char* next = start + memory_alignment; Target & target : targets) {
      if (!target.direct) target.pointer = std::exchange(next, next + room_for(target));
    }
  }

  void reserve_buffers() const {
    LaunchMemory& memory = *request_.memory;
    memory.level1 = reserve(buffers_.level1, request_.level1_bytes);
    memory.partials = reserve(buffers_.partials, request_.partial_bytes);
    reserve(buffers_.functor, request_.functor_bytes_to_copy);
    if (GpuBuffer& counters = buffers_.counters; request_.counter_bytes > 0) {
      // A kernel that fails may leave the counters at any value.
      const unsigned faults = fault_count();
      const bool has_failed = std::exchange(buffers_.faults_seen, faults) != faults;
      if (has_failed || request_.counter_bytes > counters.size())
        buffers_.counters_are_zero = false;
      memory.counters = reinterpret_cast<unsigned*>(reserve(counters, request_.counter_bytes));
      if (!buffers_.counters_are_zero) counters.zero(instance_.stream);
      buffers_.counters_are_zero = true;
    }
    if (GpuBuffer& states = buffers_.tile_states; request_.tile_state_bytes > 0) {
      // Each launch has a new stamp, so the memory is cleared only when new or when stamps run out.
      std::uint32_t& stamp = buffers_.stamp;
      if (request_.tile_state_bytes > states.size() || stamp == UINT32_MAX - 1) stamp = 0;
      memory.stamped = reinterpret_cast<std::uint64_t*>(reserve(states, request_.tile_state_bytes));
      if (stamp == 0) states.zero(instance_.stream);
      memory.stamp = stamp += 2;
    }
  }

  /// Waits for what the kernel writes to pinned memory, which comes well before its stream is idle.
  void poll(FunctionRef<bool()> is_done) const {
    using Clock = std::chrono::steady_clock;
    if (!vendor::may_spin(instance_.device.id)) vendor::wait(instance_.stream);
    for (;;) {
      const auto next_query = Clock::now() + std::chrono::microseconds(100);
      do {
        if (is_done()) return;
      } while (Clock::now() < next_query);
      // A kernel that faults never writes; asking the stream throws then.
      if (vendor::is_idle(instance_.stream) && !is_done()) {
        fail("cohort: the kernel %s ended without writing its result.",
             in_quotes(request_.call.label).c_str());
      }
    }
  }

  void join_partials() const {
    const std::span words(request_.memory->stamped, request_.host_join_words);
    auto missing = words.begin();
    poll([&] {
      return (missing = std::find_if_not(missing, words.end(), is_set<std::uint64_t>)) ==
             words.end();
    });
    // The thread's rounding mode, traps and flush-to-zero must not reach a GPU's sum.
    std::fenv_t programs_own;
    std::fegetenv(&programs_own);
    std::fesetenv(FE_DFL_ENV);
    request_.join_on_host();
    std::fesetenv(&programs_own);
  }

  void copy_results() const {
    unsigned* const done = request_.memory->done;
    done != nullptr ? poll([&] { return is_set(*done); }) : vendor::wait(instance_.stream);
    for (const Target* staged = request_.targets; const Target& to : destinations_) {
      if (!to.direct && to.bytes > 0) std::memcpy(to.pointer, staged->pointer, to.bytes);
      ++staged;
    }
  }

  GpuInstance& instance_;
  LaunchBuffers& buffers_;
  const LaunchRequest& request_;
  std::optional<GpuBuffer> staging_;
  std::vector<Target> destinations_;
  bool host_joins_ = false;
  std::unique_lock<std::mutex> lock_;
};

}  // namespace

void run_launch(GpuInstance* instance, const LaunchRequest& request) {
  GpuInstance& runner = resolve(instance, request.call.label);
  if (uses_several_gpus()) check_devices(runner, request);
  // A graph cannot use the instance's buffers, which are reused and freed.
  const bool needs_buffers =
      request.partial_bytes + request.level1_bytes + request.functor_bytes_to_copy > 0;
  const auto captured = [&](GraphMemory& memory) {
    launch_captured(runner.stream, request, memory);
  };
  if ((needs_buffers || is_recording()) && with_graph_memory(runner.stream, captured)) return;
  GpuLaunch launch(runner, request);
  launch.enqueue();
  launch.collect();
}

struct KernelHandle::OnDevice {
  int device;
  KernelFacts facts;
  const OnDevice* next;
};

const KernelFacts& KernelHandle::facts(GpuInstance* instance) const {
  const int device = gpu_id(instance);
  const std::atomic_ref first(known_);
  for (const OnDevice* entry = first; entry != nullptr; entry = entry->next) {
    if (entry->device == device) return entry->facts;
  }
  // Threads that race here add equal entries. None is ever freed, since static objects may launch.
  auto* const entry = new OnDevice{device, vendor::prepare_kernel(device, address_), first};
  while (!first.compare_exchange_weak(entry->next, entry)) {
  }
  return entry->facts;
}

}  // namespace cohort::detail
