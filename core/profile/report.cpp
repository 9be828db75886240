// The report's tables.
#include <cohort/core/profile/report.hpp>

#include <cohort/core/plan/occupancy.hpp>
#include <cohort/core/profile/text.hpp>

#include <algorithm>
#include <span>

namespace cohort::detail::profile {
namespace {

using Cells = std::vector<std::string>;

/// The last column is a name, which may be of any width. The others are aligned on the right.
class Table {
 public:
  Table(std::string title, Cells heading) : title_(std::move(title)), lines_{std::move(heading)} {}

  void add(Cells cells) { lines_.push_back(std::move(cells)); }

  /// Columns with nothing in them are left out, and so is a table with no lines.
  std::string text() const {
    if (lines_.size() == 1) return "";
    std::vector<std::string> out(lines_.size());
    for (std::size_t column = 0; column + 1 < lines_[0].size(); ++column) {
      std::size_t width = 0;
      for (std::size_t i = 1; i < lines_.size(); ++i) {
        width = std::max(width, lines_[i][column].size());
      }
      if (width == 0) continue;
      width = std::max(width, lines_[0][column].size());
      for (std::size_t i = 0; i < lines_.size(); ++i) {
        const std::string cell = lines_[i][column].empty() ? "-" : lines_[i][column];
        out[i].append(2 + width - cell.size(), ' ').append(cell);
      }
    }
    std::string all = "\n" + title_ + "\n";
    for (std::size_t i = 0; i < lines_.size(); ++i) all += out[i] + "  " + lines_[i].back() + "\n";
    return all;
  }

  std::size_t columns() const { return lines_[0].size(); }

 private:
  std::string title_;
  std::vector<Cells> lines_;
};

std::string nonzero(std::uint64_t number) { return number > 0 ? std::to_string(number) : ""; }

std::string more_text(std::size_t count) { return "(" + std::to_string(count) + " more)"; }

/// A table whose lines begin with a row's time, share and calls, go on with `details(row)`, and
/// end with its name. The rows beyond `most` are summed in one line.
template <class Details>
std::string table_of_rows(const char* title, Cells heading, const std::vector<const Row*>& rows,
                          std::size_t most, const Records& records, const Details& details) {
  heading.insert(heading.begin(), {"time", "share", "calls"});
  Table table(title, std::move(heading));
  const double gpu_whole = records.gpu_whole_seconds();
  const auto add = [&](std::span<const Row* const> summed, Cells cells, std::string name) {
    double seconds = 0;
    double share = 0;
    std::uint64_t calls = 0;
    for (const Row* const row : summed) {
      seconds += row->seconds();
      share += ratio(row->seconds(), row->series.empty() ? records.run_seconds : gpu_whole);
      calls += row->calls;
    }
    const char* const mark = std::ranges::any_of(summed, &Row::is_estimate) ? "~" : "";
    cells.insert(cells.begin(),
                 {mark + time_text(seconds), share_text(share, 1), std::to_string(calls)});
    // Regions nest, so the sum of their times means nothing.
    if (summed.size() > 1 && summed[0]->activity == Activity::region) cells[0] = cells[1] = "";
    cells.resize(table.columns() - 1);
    cells.push_back(std::move(name));
    table.add(std::move(cells));
  };
  const std::span<const Row* const> all(rows);
  for (std::size_t i = 0; i < std::min(most, all.size()); ++i) {
    add(all.subspan(i, 1), details(*all[i]), printable(all[i]->name));
  }
  if (all.size() > most) add(all.subspan(most), {}, more_text(all.size() - most));
  return table.text();
}

std::string mean_time(const Row& row) {
  return time_text(row.seconds() / static_cast<double>(row.calls));
}

std::string shape_text(const TeamSizes& teams) {
  if (teams.league == 0) return nonzero(teams.threads);
  return std::to_string(teams.league) + " x " + std::to_string(teams.threads) +
         (teams.lanes > 1 ? " x " + std::to_string(teams.lanes) : "");
}

Cells kernel_details(const Row& row) {
  const Series* const series = row.main_series();
  const TeamSizes& teams = series != nullptr ? series->teams : row.teams;
  const GridSizes grid = series != nullptr ? series->grid : GridSizes{};
  Cells cells{mean_time(row),
              row.activity == Activity::launch ? "GPU" : "host",
              row.kind,
              shape_text(teams),
              nonzero(grid.registers),
              teams.scratch[1] == 0
                  ? nonzero(teams.scratch[0])
                  : std::to_string(teams.scratch[0]) + "+" + std::to_string(teams.scratch[1])};
  if (grid.device != nullptr) {
    const Occupancy fit = occupancy(grid.threads, grid.shared_bytes, grid.registers, *grid.device);
    cells.push_back(std::to_string(fit.blocks * teams.per_block));
    cells.emplace_back(name_of(fit.limited_by));
  }
  return cells;
}

Cells copy_details(const Row& row) {
  const auto bytes = static_cast<double>(row.bytes);
  return {bytes_text(bytes), bytes_text(ratio(bytes, row.seconds())) + "/s", row.kind};
}

std::string host_time_table(const Records& records, bool has_gpu) {
  Table table("Time on the host", {"time", "share", "other threads", "spent on"});
  const auto add = [&](double seconds, double on_others, const char* name) {
    table.add({time_text(seconds), share_text(seconds, records.run_seconds),
               on_others > 0 ? time_text(on_others) : "", name});
  };
  const auto add_activity = [&](Activity activity, const char* name) {
    const auto index = static_cast<std::size_t>(activity);
    add(records.main_seconds[index], records.other_seconds[index], name);
  };
  add(records.program_seconds(), 0, "the program's own code");
  add_activity(Activity::host_kernel, "host kernels");
  if (has_gpu) add_activity(Activity::launch, "launching GPU kernels");
  add_activity(Activity::copy, "copies");
  add_activity(Activity::wait, "waiting");
  add_activity(Activity::memory, "allocating and freeing");
  return table.text();
}

std::string gpu_time_table(const Records& records) {
  double transfers = 0;
  for (const Row* const row : records.rows_of({Activity::copy})) {
    if (row->is_transfer) transfers += row->gpu_seconds();
  }
  const double kernels = records.gpu_seconds(Activity::launch);
  const double copies = records.gpu_seconds(Activity::copy);
  const double whole = records.gpu_whole_seconds();
  Table table("Time on the GPU", {"time", "share", "spent on"});
  const auto add = [&](double seconds, const char* name) {
    seconds = std::max(seconds, 0.0);
    table.add({time_text(seconds), share_text(seconds, whole), name});
  };
  add(kernels, "kernels");
  add(transfers, "copies to and from the host");
  add(copies - transfers, "other copies and fills");
  if (whole > records.run_seconds) {
    return table.text() +
           "  Overlap or estimates make these longer than the run, so shares are of their sum.\n";
  }
  add(records.run_seconds - kernels - copies, "idle, or work that is not Cohort's");
  return table.text();
}

std::string memory_table(const Records& records, std::size_t most_in_a_space) {
  Table table("Memory", {"peak", "allocations", "space", "label"});
  for (const auto& [kind, space] : records.memory) {
    const char* const name = name_of_memory(kind);
    const auto add = [&](const MemoryUse& use, const std::string& label) {
      table.add({bytes_text(static_cast<double>(use.peak)), std::to_string(use.allocations), name,
                 label});
    };
    add(space.total, "(all labels)");
    std::multimap<std::int64_t, const std::pair<const std::string, MemoryUse>*, std::greater<>>
        by_peak;
    for (const auto& entry : space.by_label) by_peak.emplace(entry.second.peak, &entry);
    for (std::size_t shown = 0; const auto& [peak, entry] : by_peak) {
      if (shown++ == most_in_a_space) break;
      add(entry->second, entry->first.empty() ? "(unlabelled)" : printable(entry->first));
    }
    if (by_peak.size() > most_in_a_space) {
      table.add({"", "", name, more_text(by_peak.size() - most_in_a_space)});
    }
  }
  return table.text();
}

}  // namespace

std::string report(const Records& records, bool has_gpu) {
  constexpr std::size_t most_kernels = 200;
  constexpr std::size_t most_others = 20;
  const auto only_mean = [](const Row& row) { return Cells{mean_time(row)}; };
  std::string text = host_time_table(records, has_gpu);
  if (has_gpu) text += gpu_time_table(records);
  text += table_of_rows(
      "Kernels",
      {"mean", "on", "kind", "shape", "registers", "scratch", "resident", "limit", "label"},
      records.rows_of({Activity::host_kernel, Activity::launch}), most_kernels, records,
      kernel_details);
  text += table_of_rows("Copies", {"bytes", "rate", "direction", "Views"},
                        records.rows_of({Activity::copy}), most_others, records, copy_details);
  // Most fences find nothing to wait for.
  std::vector<const Row*> waits = records.rows_of({Activity::wait});
  std::erase_if(waits, [&](const Row* row) { return row->seconds() < records.run_seconds / 1000; });
  text += table_of_rows("Waits", {"mean", "for"}, waits, most_others, records, only_mean);
  text += table_of_rows("Regions", {"mean", "label"}, records.rows_of({Activity::region}),
                        most_others, records, only_mean);
  text += memory_table(records, most_others);
  text += "\nFindings\n";
  const std::vector<std::string> found = findings(records, has_gpu);
  for (const std::string& finding : found) text += "  - " + finding + "\n";
  return found.empty() ? text + "  None.\n" : text;
}

}  // namespace cohort::detail::profile
