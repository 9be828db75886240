// Writes a timeline in the JSON trace format that Perfetto opens.
#pragma once

#include <cohort/core/profile/records.hpp>

#include <cstdio>
#include <map>
#include <string>
#include <utility>

namespace cohort::detail::profile {

/// Events go to the file in batches, and it is whole JSON after each, so a crash leaves a trace.
/// Times are in seconds from the profiler's start.
class Trace {
 public:
  /// Perfetto holds a whole trace in a browser's memory. This many events are about 250 MB.
  static constexpr std::uint64_t most_events = 2'000'000;

  /// `rank` is negative outside a parallel job. Throws Error if the file cannot be written.
  Trace(std::string file_path, int rank);
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  ~Trace() { close(); }

  /// False once it is full or closed, or a write has failed. It then ignores events.
  bool is_open() const { return file_ != nullptr; }
  void close();
  /// A sentence on what has been written.
  std::string summary() const;

  /// A call or a region on a host thread. Thread 0 called initialize.
  void add_call(std::uint32_t thread, const Row& row, double begin, double end, std::size_t bytes);
  /// Work on an instance, which begins no sooner than the instance's last work has ended.
  void add_work(Instance instance, const Row& row, double begin, double end, std::size_t bytes);
  void add_memory(const char* space, double time, std::int64_t bytes);

 private:
  struct Track {
    int id;
    double busy_until = 0;
  };

  Track& track(std::string_view kind, std::uint32_t number);
  void add_slice(const Track& on, const Row& row, std::string_view prefix, double begin, double end,
                 std::size_t bytes);
  void add_event(char phase, std::string_view name, int track_id, const std::string& rest);
  void write_batch();

  std::string path_;
  int process_;
  /// A child of fork must not write its parent's events again.
  int owner_;
  std::FILE* file_;
  std::string batch_;
  std::uint64_t events_ = 0;
  int error_ = 0;
  std::map<std::pair<std::string_view, std::uint32_t>, Track> tracks_;
};

}  // namespace cohort::detail::profile
