#include <cohort/backends/gpu/profile/stream_timer.hpp>

#include <cohort/backends/gpu/runtime/instance.hpp>
#include <cohort/core/graph/recording.hpp>
#include <cohort/core/profile/gpu_times.hpp>
#include <cohort/core/tuning/tuning_key.hpp>

#include <utility>

namespace cohort::detail {
namespace {

constinit thread_local bool has_stream_timer = false;

std::uint64_t volume_of(vendor::Dim3 extents) {
  return std::uint64_t{extents.x} * extents.y * extents.z;
}

}  // namespace

struct StreamTimer::Timing {
  profile::TimedOperation operation;
  vendor::Stream stream;
  profile::TeamSizes teams;
  profile::GridSizes grid;
};

void StreamTimer::begin(GpuInstance* instance, const char* kind, std::string_view label,
                        std::size_t size, const void* object, const vendor::KernelCall* call,
                        const KernelFacts* facts) {
  if (has_stream_timer || is_recording()) return;
  const profile::Instance where{default_space_name, number_of(instance)};
  own_call_.begin_if_alone(kind, label, where);
  if (profile::innermost_call() == nullptr) return;
  is_outermost_ = has_stream_timer = true;
  profile::OpenCall& open = *profile::innermost_call();
  Digest key;
  key.add(reinterpret_cast<std::uintptr_t>(object))
      .add(size_class(size))
      .add(size_class(open.teams.league));
  if (call != nullptr) {
    key.add(size_class(volume_of(call->grid)))
        .add(volume_of(call->block))
        .add(size_class(call->shared_bytes));
  }
  std::optional<profile::TimedOperation> operation = profile::count_operation(open, key.value());
  if (!operation) return;

  vendor::defer_faults([&] {
    const vendor::Stream stream = stream_of(instance);
    // An event would become a part of the graph.
    if (vendor::is_being_captured(stream)) return profile::uncount_operation(open, *operation);
    Timing timing{std::move(*operation), stream, open.teams, {}};
    if (call != nullptr) {
      const auto blocks = static_cast<std::int64_t>(volume_of(call->grid));
      const auto threads = static_cast<int>(volume_of(call->block));
      timing.grid = {&gpu_limits(instance), blocks, threads, facts->registers,
                     call->shared_bytes + facts->static_bytes};
      const std::size_t scratch = facts->is_native ? timing.grid.shared_bytes : facts->static_bytes;
      if (timing.teams.league == 0) timing.teams = {blocks, threads, 1, 1, {scratch, 0}};
    }
    timing.operation.instance = where;
    timing.operation.device = gpu_id(instance);
    if (call != nullptr && timing.operation.asks_if_idle) {
      vendor::outside_capture([&] { timing.operation.found_idle = vendor::is_idle(stream); });
    }
    if (timing.operation.calibrates) timing.operation.before = event_in(stream);
    timing.operation.host_begin = profile::session().clock.seconds();
    timing.operation.begin = event_in(stream);
    timing_ = new Timing(std::move(timing));
  });
}

void StreamTimer::end() noexcept {
  if (const std::unique_ptr<Timing> timing{timing_}) {
    vendor::defer_faults([&] {
      timing->operation.end = event_in(timing->stream);
      timing->operation.host_end = profile::session().clock.seconds();
      // Reading events would end a capture on some other stream.
      vendor::outside_capture([&] {
        profile::add_operation(std::move(timing->operation), timing->teams, timing->grid);
      });
    });
  }
  has_stream_timer = false;
}

}  // namespace cohort::detail
