// The emulated GPU's runtime calls. Each finishes its work before it returns.
#include <cohort/backends/emulated/grid.hpp>
#include <cohort/backends/emulated/memory.hpp>
#include <cohort/backends/gpu/vendor/runtime.hpp>
#include <cohort/core/base/error.hpp>
#include <cohort/core/runtime/settings.hpp>
#include <cohort/core/timer.hpp>

#include <cstring>

namespace cohort::detail::vendor {
namespace {

constexpr std::size_t kib = 1024;
constexpr std::size_t mib = kib * kib;

constexpr DeviceLimits h100{.is_gpu = true,
                            .has_independent_lanes = true,
                            .warp_size = 32,
                            .multiprocessors = 132,
                            .threads_per_block = 1024,
                            .threads_per_multiprocessor = 2048,
                            .blocks_per_multiprocessor = 32,
                            .default_shared_per_block = 48 * kib,
                            .shared_per_block = 227 * kib,
                            .shared_per_multiprocessor = 228 * kib,
                            .reserved_shared_per_block = kib,
                            .memory_bytes = 81'000 * mib,
                            .block_extents = {1024, 1024, 64}};

/// One of the card's two dies, which is what HIP calls a device.
constexpr DeviceLimits mi250x{.is_gpu = true,
                              .warp_size = 64,
                              .multiprocessors = 110,
                              .threads_per_block = 1024,
                              .threads_per_multiprocessor = 2048,
                              .blocks_per_multiprocessor = 32,
                              .default_shared_per_block = 64 * kib,
                              .shared_per_block = 64 * kib,
                              .shared_per_multiprocessor = 64 * kib,
                              .shared_step = 512,
                              .memory_bytes = 65'520 * mib,
                              .block_extents = {1024, 1024, 64}};

std::size_t capacity = 0;

emulated::Order chosen_order() {
  using Kind = emulated::Order::Kind;
  const std::string text = environment_text("COHORT_EMULATED_ORDER");
  if (text.empty() || text == "forward") return {Kind::forward};
  if (text == "reverse") return {Kind::reverse};
  return {Kind::seeded, static_cast<unsigned>(parse_integer(
                            "COHORT_EMULATED_ORDER, unless forward or reverse,", text))};
}

}  // namespace

int device_count() { return 1; }

DeviceInfo open_device(int /*id*/) {
  const std::string name = environment_text("COHORT_EMULATED_DEVICE");
  const bool is_amd = name == "mi250x";
  if (!is_amd && !name.empty() && name != "h100") {
    fail("cohort: COHORT_EMULATED_DEVICE is \"%s\", but must be h100 or mi250x.", name.c_str());
  }
  const DeviceLimits& limits = is_amd ? mi250x : h100;
  emulated::configure_grids(limits, chosen_order());
  emulated::explain_faults();
  capacity = limits.memory_bytes;
  // With no cache, the use of a freed View faults.
  return {.name = is_amd ? "emulated MI250X" : "emulated H100",
          .limits = limits,
          .can_poll = !is_amd,
          .allocation_is_slow = false};
}

void* allocate(MemoryKind kind, std::size_t bytes, std::string_view label) {
  return emulated::map_memory(bytes, kind == MemoryKind::device, capacity, label);
}

void deallocate(MemoryKind /*kind*/, void* pointer, std::size_t /*bytes*/) noexcept {
  emulated::unmap_memory(pointer);
}

std::size_t free_bytes() { return capacity - emulated::mapped_bytes(); }

Stream create_stream() { return nullptr; }
void destroy_stream(Stream /*stream*/) noexcept {}
int device_of(Stream /*stream*/) { return 0; }
bool is_per_thread(Stream /*stream*/) { return false; }
bool is_being_captured(Stream /*stream*/) { return false; }
void outside_capture(FunctionRef<void()> work) { work(); }
bool may_spin() { return true; }
bool is_idle(Stream /*stream*/) { return true; }
void wait(Stream /*stream*/) {}
void wait_for_device() {}

void copy(Stream /*stream*/, void* to, const void* from, std::size_t bytes) {
  const emulated::DeviceAccess access(to, from);
  std::memmove(to, from, bytes);
}

void fill(Stream /*stream*/, void* to, unsigned char byte, std::size_t bytes) {
  const emulated::DeviceAccess access(to, nullptr);
  std::memset(to, byte, bytes);
}

PageableEnd pageable_end(const void* to, const void* from) {
  if (emulated::is_mapped(to) == emulated::is_mapped(from)) return PageableEnd::neither;
  return emulated::is_mapped(to) ? PageableEnd::from : PageableEnd::to;
}

Event record_event(Stream /*stream*/) { return new Timer; }
void wait_for_event(Event /*event*/) {}
void destroy_event(Event event) noexcept { delete static_cast<Timer*>(event); }

std::optional<double> seconds_between(Event begin, Event end) {
  return static_cast<Timer*>(begin)->seconds() - static_cast<Timer*>(end)->seconds();
}

/// Registers and static shared memory are the real compiler's to decide.
KernelFacts prepare_kernel(const void* /*kernel*/) { return {}; }

void launch(Stream /*stream*/, const KernelCall& call, void** arguments) {
  emulated::run_grid(call, arguments);
}

}  // namespace cohort::detail::vendor
