// The emulated GPU's devices, and the work that its runtime calls put in streams (stream.cpp).
#include <cohort/backends/emulated/device.hpp>
#include <cohort/backends/emulated/grid.hpp>
#include <cohort/backends/emulated/memory.hpp>
#include <cohort/backends/emulated/stream.hpp>
#include <cohort/backends/gpu/vendor/runtime.hpp>
#include <cohort/core/base/error.hpp>
#include <cohort/core/runtime/settings.hpp>

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>
#include <sstream>
#include <vector>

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

/// A real copy from ordinary host memory returns before it has run only if it is short.
constexpr std::size_t most_staged_bytes = mib;

constexpr int most_devices = 64;
std::size_t capacities[most_devices] = {};

std::vector<const DeviceLimits*> chosen_devices() {
  const std::string text = environment_text("COHORT_EMULATED_DEVICE");
  std::string names = text;
  std::ranges::replace(names, ',', ' ');
  std::istringstream words(names);
  std::vector<const DeviceLimits*> devices;
  for (std::string name; words >> name;) {
    if ((name != "h100" && name != "mi250x") || devices.size() == most_devices) {
      fail(
          "cohort: COHORT_EMULATED_DEVICE is \"%s\", but must be h100 or mi250x, or a list of up "
          "to %d such as h100,h100.",
          text.c_str(), most_devices);
    }
    devices.push_back(name == "h100" ? &h100 : &mi250x);
  }
  if (devices.empty()) devices.push_back(&h100);
  return devices;
}

emulated::StreamOrder chosen_stream_order() {
  using Kind = emulated::StreamOrder::Kind;
  const std::string text = environment_text("COHORT_EMULATED_STREAMS");
  if (text.empty() || text == "late") return {Kind::late};
  if (text == "immediate") return {Kind::immediate};
  return {Kind::seeded, static_cast<unsigned>(parse_integer(
                            "COHORT_EMULATED_STREAMS, unless late or immediate,", text))};
}

/// As on a GPU, no constructor or destructor runs.
std::shared_ptr<void> copy_of_bytes(const void* from, std::size_t bytes,
                                    std::size_t alignment = 1) {
  const std::align_val_t aligned{std::max(alignment, alignof(std::max_align_t))};
  return {std::memcpy(operator new(bytes, aligned), from, bytes),
          [aligned](void* pointer) { operator delete(pointer, aligned); }};
}

void copy_now(void* to, const void* from, std::size_t bytes) {
  const emulated::DeviceAccess access(to, from);
  std::memmove(to, from, bytes);
}

emulated::Order chosen_order() {
  using Kind = emulated::Order::Kind;
  const std::string text = environment_text("COHORT_EMULATED_ORDER");
  if (text.empty() || text == "forward") return {Kind::forward};
  if (text == "reverse") return {Kind::reverse};
  return {Kind::seeded, static_cast<unsigned>(parse_integer(
                            "COHORT_EMULATED_ORDER, unless forward or reverse,", text))};
}

}  // namespace

int device_count() { return static_cast<int>(chosen_devices().size()); }

DeviceInfo open_device(int id) {
  const DeviceLimits& limits = *chosen_devices().at(id);
  const bool is_amd = &limits == &mi250x;
  const emulated::StreamOrder stream_order = chosen_stream_order();
  emulated::configure_grids(id, limits, chosen_order());
  if (std::ranges::count(capacities, 0U) == most_devices) {
    emulated::configure_streams(stream_order);
    emulated::explain_faults();
  }
  capacities[id] = limits.memory_bytes;
  // With no cache, the use of a freed View faults.
  return {.name = is_amd ? "emulated MI250X" : "emulated H100",
          .limits = limits,
          .can_poll = !is_amd,
          .allocation_is_slow = false};
}

/// Each call names its device, so none is current.
void select_device(int /*device*/) {}

void* allocate(int device, MemoryKind kind, std::size_t bytes, std::string_view label) {
  return emulated::map_memory({kind, device}, bytes, capacities[device], label);
}

void deallocate(int /*device*/, MemoryKind /*kind*/, void* pointer,
                std::size_t /*bytes*/) noexcept {
  emulated::unmap_memory(pointer);
}

std::size_t free_bytes(int device) { return capacities[device] - emulated::mapped_bytes(device); }

Location locate(int user, const void* address) {
  const emulated::MemoryPlace place = emulated::place_of(address);
  if (place.kind != MemoryKind::device) return {};
  return {place.device, place.device == user};
}

/// It returns early in just the cases in which CUDA does.
void copy(Stream stream, void* to, const void* from, std::size_t bytes) {
  const MemoryKind to_kind = emulated::place_of(to).kind;
  const MemoryKind from_kind = emulated::place_of(from).kind;
  const auto is_on_host = [](MemoryKind kind) {
    return kind == MemoryKind::host || kind == MemoryKind::pinned;
  };
  const bool is_staged = from_kind == MemoryKind::host;
  if (is_being_captured(stream))
    return emulated::enqueue(stream, [=] { copy_now(to, from, bytes); });
  if (to_kind == MemoryKind::host || (is_on_host(to_kind) && is_on_host(from_kind)) ||
      (is_staged && bytes > most_staged_bytes)) {
    wait(stream);
    return copy_now(to, from, bytes);
  }
  const std::shared_ptr<void> staged = is_staged ? copy_of_bytes(from, bytes) : nullptr;
  emulated::enqueue(stream, [=] { copy_now(to, staged ? staged.get() : from, bytes); });
}

void fill(Stream stream, void* to, unsigned char byte, std::size_t bytes) {
  emulated::enqueue(stream, [=] {
    const emulated::DeviceAccess access(to, nullptr);
    std::memset(to, byte, bytes);
  });
}

PageableEnd pageable_end(int /*device*/, const void* to, const void* from) {
  const bool to_pageable = emulated::place_of(to).kind == MemoryKind::host;
  const bool from_pageable = emulated::place_of(from).kind == MemoryKind::host;
  if (to_pageable == from_pageable) return PageableEnd::neither;
  return to_pageable ? PageableEnd::to : PageableEnd::from;
}

/// Registers and static shared memory are the real compiler's to decide.
KernelFacts prepare_kernel(int /*device*/, const void* /*kernel*/) { return {}; }

void launch(Stream stream, const KernelCall& call, void** arguments) {
  const auto& description = *static_cast<const KernelDescription*>(call.kernel);
  const auto copy_argument = [&](int which) {
    return copy_of_bytes(arguments[which], description.argument_bytes[which],
                         description.alignment);
  };
  emulated::enqueue(stream, [device = stream.device, call, label = std::string(call.label),
                             entry = description.entry, functor = copy_argument(0),
                             kernel_object = copy_argument(1)] {
    KernelCall kept = call;
    kept.label = label;
    kept.kernel = reinterpret_cast<const void*>(entry);
    void* copies[] = {functor.get(), kernel_object.get()};
    emulated::run_grid(device, kept, copies);
  });
}

}  // namespace cohort::detail::vendor
