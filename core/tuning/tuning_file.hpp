// The file that keeps tuning's results from run to run. docs/tuning.md gives its format.
#pragma once

#include <cohort/core/plan/team_planner.hpp>

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace cohort::detail {

struct TuningEntry {
  std::uint64_t build = 0;
  LaunchShape shape;
  /// For people: the kernel's label and size.
  std::string note;
};

/// By kernel, with its scratch and size class, and then by device.
using TuningEntries = std::map<std::pair<std::uint64_t, std::uint64_t>, TuningEntry>;

struct TuningFile {
  /// Empty if there is a fault. A file that does not exist has neither.
  TuningEntries entries;
  /// Why the file cannot be used, as words that follow its name.
  std::string fault;
  /// The lines that start with #.
  std::vector<std::string> comments;
};

/// An absolute path, since the program may change its folder, with links followed, since writing
/// replaces the file. Throws unless it is, or could become, a plain file.
std::filesystem::path resolve_tuning_path(std::string_view file);

TuningFile read_tuning_file(const std::filesystem::path& path);

/// Adds `entries` to what the file holds now. One that is there for the same build stays, so that
/// all ranks replay the same shapes. Throws if the file cannot be written, and leaves it whole.
/// A file with a fault is left as it is.
void add_to_tuning_file(const std::filesystem::path& path, const TuningEntries& entries);

}  // namespace cohort::detail
