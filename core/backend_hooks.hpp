// The functions through which the compiled core reaches the backends of this build.
#pragma once

#include <cohort/core/settings.hpp>
#include <cohort/core/spaces.hpp>

#include <iosfwd>
#include <memory>
#include <optional>

namespace cohort::detail {

#ifdef COHORT_ENABLE_OPENMP
inline constexpr bool has_openmp = true;
#else
inline constexpr bool has_openmp = false;
#endif

inline constexpr bool has_gpu = runs_on_gpu<DefaultExecutionSpace>;

/// `threads` is 0 to leave the count to OpenMP.
void start_openmp(int threads);

/// As allocate_bytes, for the library's own use: profilers do not hear of it.
void* allocate_on_host(std::size_t bytes, std::string_view label);
/// Waits for no kernel.
void free_on_host(void* pointer) noexcept;

/// Frees the memory that any thread keeps for its next host launch.
void give_back_arenas();

/// Waits for the launches that other threads have made on host instances. Inside a launch it does
/// nothing.
void fence_hosts();

/// The GPU in the terms of Kokkos Tools, by default CUDA's, and the vendor's own profiler.
struct GpuProfiler {
  std::uint32_t space_code = 2;
  const char* device = "Cuda";
  const char* pinned = "CudaHostPinned";
  const char* managed = "CudaUVM";
  /// Null unless that profiler is attached.
  void (*push_range)(const char* name) = nullptr;
  void (*pop_range)() = nullptr;
};

GpuProfiler find_gpu_profiler();

/// Returns the id of the device that it chose.
int start_gpu(const InitializationSettings& settings);
void stop_gpu();
void fence_gpu();
void* allocate_on_gpu(MemoryKind kind, std::size_t bytes, std::string_view label);
void free_on_gpu(MemoryKind kind, void* pointer, std::size_t bytes);

/// Puts a mark in an instance's queue, which the GPU stamps with the time as it passes.
std::shared_ptr<void> mark_gpu(void* instance);
/// Nothing, until the GPU has passed `end`.
std::optional<double> gpu_seconds_between(void* begin, void* end);

std::string_view gpu_name();
std::size_t gpu_free_bytes();

void describe_openmp(std::ostream& out);
void describe_gpu(std::ostream& out);

}  // namespace cohort::detail
