// What Views, atomics and scratch tell the emulated GPU, which looks for races with it. The calls
// stand in COHORT_IF_EMULATED, and backends/emulated/race_check.cpp defines them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cohort::detail::emulated {

/// A View is about to give a reference to this element. Returns the address to use for it.
void* note_element(const volatile void* element, std::size_t bytes, bool is_scalar);

/// Called before the operation.
void note_atomic(const void* address, std::size_t bytes, bool writes);
void note_fence();

/// The calling thread's part of a ScratchLayout's buffer, and what that buffer is called.
void note_buffer(std::uint16_t stamp, const volatile void* start, std::size_t bytes);
void name_buffer(std::uint16_t stamp, std::string_view name);

/// The team is allocating from here on.
void note_allocation(const void* start);

}  // namespace cohort::detail::emulated
