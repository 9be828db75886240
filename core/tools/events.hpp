// The events that a program or a library reports itself, under the names of Kokkos Tools. Each
// call does nothing unless something listens.
#pragma once

#include <cohort/core/tools/interface.h>
#include <cohort/core/runtime/profiling.hpp>

#include <cstdint>
#include <string_view>

namespace cohort::kokkos_tools {

/// A memory space's name, cut to 63 characters.
using SpaceHandle = Kokkos_Profiling_SpaceHandle;
SpaceHandle make_space_handle(const char* name);

/// Whether a tool, a callback or a vendor's profiler is listening.
bool profileLibraryLoaded();

/// Work of your own, as a kernel or a fence. The tool sets `id`, which the end call needs.
/// `device` is a result of experimental::device_id.
void beginParallelFor(std::string_view name, std::uint32_t device, std::uint64_t* id);
void endParallelFor(std::uint64_t id);
void beginParallelReduce(std::string_view name, std::uint32_t device, std::uint64_t* id);
void endParallelReduce(std::uint64_t id);
void beginParallelScan(std::string_view name, std::uint32_t device, std::uint64_t* id);
void endParallelScan(std::uint64_t id);
void beginFence(std::string_view name, std::uint32_t device, std::uint64_t* id);
void endFence(std::uint64_t id);

/// As push_region and pop_region.
inline void pushRegion(std::string_view name) { push_region(name); }
inline void popRegion() { pop_region(); }

/// A section may be started and stopped many times, and may overlap others.
void createProfileSection(std::string_view name, std::uint32_t* id);
void startSection(std::uint32_t id);
void stopSection(std::uint32_t id);
void destroyProfileSection(std::uint32_t id);

/// A section for as long as it lives. It is not yet started.
class [[nodiscard]] ProfilingSection {
 public:
  explicit ProfilingSection(std::string_view name) { createProfileSection(name, &id_); }
  ProfilingSection(const ProfilingSection&) = delete;
  ProfilingSection& operator=(const ProfilingSection&) = delete;
  ~ProfilingSection() { destroyProfileSection(id_); }

  void start() const { startSection(id_); }
  void stop() const { stopSection(id_); }

 private:
  std::uint32_t id_ = 0;
};

/// A named moment.
void markEvent(std::string_view name);
/// A fact about the run, for the tool's report.
void declareMetadata(std::string_view key, std::string_view value);

// For containers of your own.
void allocateData(SpaceHandle space, std::string_view label, const void* data, std::uint64_t bytes);
void deallocateData(SpaceHandle space, std::string_view label, const void* data,
                    std::uint64_t bytes);
void beginDeepCopy(SpaceHandle to_space, std::string_view to_label, const void* to,
                   SpaceHandle from_space, std::string_view from_label, const void* from,
                   std::uint64_t bytes);
void endDeepCopy();
void syncDualView(std::string_view label, const void* data, bool to_device);
void modifyDualView(std::string_view label, const void* data, bool on_device);

}  // namespace cohort::kokkos_tools
