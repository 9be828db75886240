// The error messages of ragged loops.
#include <cohort/core/ragged/ragged_launch.hpp>

#include <cinttypes>

namespace cohort::detail {

int checked_row_count(std::int64_t rows) {
  if (rows >= 0 && rows < INT_MAX) return static_cast<int>(rows);
  fail("cohort: a RaggedPolicy cannot have %" PRId64 " rows: the count must be from 0 to %d.", rows,
       INT_MAX - 1);
}

void check_rows(const RowStats& stats) {
  const auto [begin, end, step] = stats.bad_steps;
  const auto refuse = [&](const std::string& fault) {
    fail("cohort: row %d of a RaggedPolicy %s", stats.bad_row, fault.c_str());
  };
  if (step == Steps::unrepresentable) {
    refuse("has a bound or step of 2^63 or more. Has an unsigned value gone below zero?");
  } else if (step < 1) {
    refuse(format_text("has the step %" PRId64 ", but a step must be at least 1.", step));
  } else if (end < begin) {
    refuse(format_text(
        "goes from offset %" PRId64 " to %" PRId64 ", but offsets must not decrease.", begin, end));
  }
  // With more, the number of tiles might not fit an int.
  constexpr std::uint64_t most_items = std::uint64_t{1} << 56;
  if (stats.items > most_items) {
    fail(
        "cohort: the rows of a RaggedPolicy have more than 2^56 items in all. Check their bounds.");
  }
}

void refuse_columns(std::string_view label, const RowStats& stats) {
  fail("cohort: the kernel %s cannot run: its rows reach from %" PRId64 " to %" PRId64
       ", which the functor's 32-bit index cannot hold. Make it a std::int64_t.",
       in_quotes(label).c_str(), stats.lowest, stats.highest_end);
}

void refuse_row_results(std::string_view label, std::size_t holds, int rows) {
  fail("cohort: the kernel %s cannot run: it has %d rows, but the View in PerRow has %zu elements.",
       in_quotes(label).c_str(), rows, holds);
}

}  // namespace cohort::detail
