#include <cohort/core/profile/trace.hpp>

#include <cohort/core/base/error.hpp>
#include <cohort/core/profile/text.hpp>

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>

namespace cohort::detail::profile {
namespace {

constexpr std::string_view trace_start = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[";
constexpr std::string_view trace_end = "\n]}\n";
constexpr std::string_view thread_track = "Host thread";

/// Both ends of a slice are rounded to nanoseconds first, so that slices that touch do not overlap.
double nanoseconds(double seconds) { return std::round(seconds * 1e9); }
std::string microseconds_text(double in_nanoseconds) { return decimal(in_nanoseconds / 1000, 3); }

const char* category_of(Activity activity) {
  constexpr const char* names[activity_count] = {"kernel", "kernel", "copy",
                                                 "wait",   "memory", "region"};
  return names[static_cast<std::size_t>(activity)];
}

}  // namespace

Trace::Trace(std::string file_path, int rank)
    : path_(std::move(file_path)),
      process_(std::max(rank, 0) + 1),  // Perfetto keeps 0 for the idle process.
      owner_(getpid()),
      file_(std::fopen(path_.c_str(), "we")),
      batch_(trace_start) {
  if (file_ == nullptr) {
    error_ = errno;
  } else {
    std::setvbuf(file_, nullptr, _IONBF, 0);
    const std::string name = rank < 0 ? "Cohort" : format_text("Rank %d", rank);
    add_event('M', "process_name", 0, R"("args":{"name":)" + json_string(name) + "}");
    write_batch();
  }
  if (error_ != 0) {
    fail("cohort: cannot write the trace \"%s\" (--cohort-profile, COHORT_PROFILE): %s.",
         path_.c_str(), std::strerror(error_));
  }
}

void Trace::close() {
  if (is_open()) write_batch();
  if (is_open() && std::fclose(std::exchange(file_, nullptr)) != 0) error_ = errno;
}

std::string Trace::summary() const {
  const std::string name = printable(path_);
  if (error_ != 0) return "The trace " + name + " is cut short: " + std::strerror(error_) + ".";
  if (events_ < most_events) return "The trace is in " + name + ".";
  return "The trace " + name + " has only the first " + std::to_string(most_events) + " events.";
}

void Trace::add_call(std::uint32_t thread, const Row& row, double begin, double end,
                     std::size_t bytes) {
  // The work itself has its plain name, on its instance's track.
  constexpr const char* prefixes[activity_count] = {
      "", "launch: ", "deep_copy: ", "wait: ", "", ""};
  if (!is_open()) return;
  add_slice(track(thread_track, thread), row, prefixes[static_cast<std::size_t>(row.activity)],
            begin, end, bytes);
}

void Trace::add_work(Instance instance, const Row& row, double begin, double end,
                     std::size_t bytes) {
  if (!is_open()) return;
  Track& on = track(instance.space, instance.number);
  begin = std::max(begin, on.busy_until);
  on.busy_until = std::max(begin, end);
  add_slice(on, row, "", begin, on.busy_until, bytes);
}

void Trace::add_memory(const char* space, double time, std::int64_t bytes) {
  add_event('C', std::string(space) + " memory", 0,
            "\"ts\":" + microseconds_text(nanoseconds(time)) + R"(,"args":{"bytes":)" +
                std::to_string(bytes) + "}");
}

Trace::Track& Trace::track(std::string_view kind, std::uint32_t number) {
  // A program may make an instance or a thread for each step. Their tracks are used again in turn.
  constexpr std::uint32_t most_of_a_kind = 1024;
  if (number > most_of_a_kind) number = 2 + (number - 2) % (most_of_a_kind - 1);
  const int next_id = static_cast<int>(tracks_.size()) + 1;
  const auto [entry, is_new] = tracks_.try_emplace({kind, number}, Track{next_id});
  if (is_new) {
    const std::string name =
        std::string(kind) + (kind == thread_track ? " " : " instance ") + std::to_string(number);
    add_event('M', "thread_name", next_id, R"("args":{"name":)" + json_string(name) + "}");
  }
  return entry->second;
}

void Trace::add_slice(const Track& on, const Row& row, std::string_view prefix, double begin,
                      double end, std::size_t bytes) {
  const bool is_launch_call = row.activity == Activity::launch && !prefix.empty();
  std::string rest = std::string(R"("cat":")") +
                     (is_launch_call ? "launch" : category_of(row.activity)) + R"(","ts":)" +
                     microseconds_text(nanoseconds(begin)) +
                     ",\"dur\":" + microseconds_text(nanoseconds(end) - nanoseconds(begin));
  if (row.activity == Activity::copy) {
    rest += R"(,"args":{"bytes":)" + std::to_string(bytes) + R"(,"direction":")" + row.kind + "\"}";
  }
  add_event('X', std::string(prefix) + row.name, on.id, rest);
}

void Trace::add_event(char phase, std::string_view name, int track_id, const std::string& rest) {
  constexpr std::size_t batch_bytes = std::size_t{64} << 10;
  // Viewers expect a thread's id to be unique among all processes, as in traces that are merged.
  constexpr std::int64_t ids_for_each_process = 8192;
  if (!is_open()) return;
  batch_.append(events_ == 0 ? "\n" : ",\n").append(R"({"ph":")").append(1, phase);
  batch_.append(R"(","name":)").append(json_string(name));
  batch_.append(",\"pid\":").append(std::to_string(process_));
  batch_.append(",\"tid\":").append(std::to_string(process_ * ids_for_each_process + track_id));
  batch_.append(",").append(rest).append("}");
  if (++events_ == most_events) return close();
  if (batch_.size() >= batch_bytes) write_batch();
}

void Trace::write_batch() {
  if (getpid() != owner_) {
    file_ = nullptr;
    return;
  }
  // The next batch overwrites the ending.
  batch_ += trace_end;
  if (std::fwrite(batch_.data(), 1, batch_.size(), file_) != batch_.size() ||
      std::fseek(file_, -static_cast<long>(trace_end.size()), SEEK_CUR) != 0) {
    error_ = errno;
    std::fclose(std::exchange(file_, nullptr));
  }
  batch_.clear();
}

}  // namespace cohort::detail::profile
