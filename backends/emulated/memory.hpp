// The emulated GPU's memory, which faults when host code touches it.
#pragma once

#include <cohort/core/base/spaces.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace cohort::detail::emulated {

/// Fresh device memory and scratch hold this in every byte: -1 as an integer, NaN as a real.
inline constexpr unsigned char poison = 0xFF;

/// Poisons the start of a region; a huge one is mostly left alone, so that it takes no memory.
void fill_with_poison(void* start, std::size_t bytes);

inline constexpr int no_device = -1;

struct MemoryPlace {
  MemoryKind kind = MemoryKind::host;
  int device = no_device;
};

/// Pages with an inaccessible one after them. Device memory is closed to host code and to other
/// devices. Null if that would take more than `capacity` of the device in all.
void* map_memory(MemoryPlace place, std::size_t bytes, std::size_t capacity,
                 std::string_view label);
void unmap_memory(void* pointer) noexcept;
std::size_t mapped_bytes(int device);
/// Any address that map_memory did not give out is the host's.
MemoryPlace place_of(const void* address);

/// Device memory is open while one of these exists. It also lets one host thread in at a time.
class DeviceAccess {
 public:
  explicit DeviceAccess(int device);
  /// Opens only the allocations that hold these addresses.
  DeviceAccess(const void* first, const void* second);
  DeviceAccess(const DeviceAccess&) = delete;
  DeviceAccess& operator=(const DeviceAccess&) = delete;
  ~DeviceAccess();

 private:
  bool everything_;
  const void* addresses_[2] = {};
};

/// The message for the first time since the last call that a device touched another's memory. That
/// access was let through, so that the kernel could end.
std::optional<std::string> take_use_of_other_device();

/// Makes a fault on this memory print its cause before the program dies as it would have.
void explain_faults();

}  // namespace cohort::detail::emulated
