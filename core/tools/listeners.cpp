#include <cohort/core/tools/listeners.hpp>

#include <cohort/core/base/error.hpp>

#include <utility>

namespace cohort::detail {

static_assert(sizeof(EventSet) == 275 * sizeof(void*), "The interface fixes this size.");

constinit bool profiler_listens = false;
constinit bool any_tool_listens = false;

Listeners& listeners() {
  static Listeners& kept =
      *new Listeners;  // Never destroyed, since static objects free memory too.
  return kept;
}

bool Listeners::any() const {
#define COHORT_OR_IS_SET(Type, member, setter, symbol) || callbacks.member != nullptr
  return gpu.push_range != nullptr COHORT_TOOL_EVENTS(COHORT_OR_IS_SET);
#undef COHORT_OR_IS_SET
}

// Blocks must be forgotten when they are freed, even while the tools are paused.
void Listeners::publish() const {
  __atomic_store_n(&any_tool_listens, any(), __ATOMIC_RELAXED);
  __atomic_store_n(&profiler_listens, any() || profile::is_on() || !blocks.empty(),
                   __ATOMIC_RELAXED);
}

void wait_for_gpu_if_wanted() noexcept {
  if (gpu_runtime() == nullptr || inside_kernel) return;
  if (const std::scoped_lock lock(listeners().mutex); !listeners().wants_fences) return;
  // Only the GPU is fenced. A host kernel on another thread may be waiting for the listeners'
  // mutex, which this thread may hold.
  gpu_runtime()->defer_faults([] { gpu_runtime()->fence(); });
}

std::string name_or_default(std::string_view name) {
  return std::string(name.empty() || name[0] == '\0' ? "(unlabelled)" : name);
}

}  // namespace cohort::detail

namespace cohort::kokkos_tools::experimental {

using detail::listeners;

EventSet get_callbacks() {
  const std::scoped_lock lock(listeners().mutex);
  return listeners().callbacks;
}

void set_callbacks(const EventSet& callbacks) {
  const std::scoped_lock lock(listeners().mutex);
  listeners().callbacks = callbacks;
  listeners().publish();
}

void pause_tools() {
  const std::scoped_lock lock(listeners().mutex);
  listeners().paused = std::exchange(listeners().callbacks, {});
  listeners().publish();
}

void resume_tools() {
  const std::scoped_lock lock(listeners().mutex);
  set_callbacks(listeners().paused);
}

#define COHORT_DEFINE_SETTER(Type, member, setter, symbol) \
  void set_##setter##_callback(Type callback) {            \
    const std::scoped_lock lock(listeners().mutex);        \
    listeners().callbacks.member = callback;               \
    listeners().publish();                                 \
  }
COHORT_TOOL_EVENTS(COHORT_DEFINE_SETTER)
#undef COHORT_DEFINE_SETTER

}  // namespace cohort::kokkos_tools::experimental
