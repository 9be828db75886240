// The emulated GPU's memory, which faults when host code touches it.
#pragma once

#include <cstddef>
#include <string_view>

namespace cohort::detail::emulated {

/// Fresh device memory and scratch hold this in every byte: -1 as an integer, NaN as a real.
inline constexpr unsigned char poison = 0xFF;

/// Poisons the start of a region; a huge one is mostly left alone, so that it takes no memory.
void fill_with_poison(void* start, std::size_t bytes);

/// Pages with an inaccessible one after them. `device_only` ones are closed to host code. Null if
/// that would take more than `capacity` in all.
void* map_memory(std::size_t bytes, bool device_only, std::size_t capacity, std::string_view label);
void unmap_memory(void* pointer) noexcept;
std::size_t mapped_bytes();
bool is_mapped(const void* address);

/// Device memory is open while one of these exists. It also lets one host thread in at a time.
class DeviceAccess {
 public:
  DeviceAccess();
  /// Opens only the allocations that hold these addresses.
  DeviceAccess(const void* first, const void* second);
  DeviceAccess(const DeviceAccess&) = delete;
  DeviceAccess& operator=(const DeviceAccess&) = delete;
  ~DeviceAccess();

 private:
  bool everything_;
  const void* addresses_[2] = {};
};

/// Makes a fault on this memory print its cause before the program dies as it would have.
void explain_faults();

}  // namespace cohort::detail::emulated
