// The functions through which the compiled core reaches the backends of this build.
#pragma once

#include <cohort/core/settings.hpp>
#include <cohort/core/spaces.hpp>

#include <iosfwd>

namespace cohort::detail {

#ifdef COHORT_ENABLE_OPENMP
inline constexpr bool has_openmp = true;
#else
inline constexpr bool has_openmp = false;
#endif

inline constexpr bool has_gpu = runs_on_gpu<DefaultExecutionSpace>;

/// `threads` is 0 to leave the count to OpenMP.
void start_openmp(int threads);

void start_gpu(int device);
void stop_gpu();
void fence_gpu();
void* allocate_on_gpu(MemoryKind kind, std::size_t bytes, std::string_view label);
void free_on_gpu(MemoryKind kind, void* pointer, std::size_t bytes);

void describe_openmp(std::ostream& out);
void describe_gpu(std::ostream& out);

}  // namespace cohort::detail
