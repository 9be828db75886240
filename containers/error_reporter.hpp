// ErrorReporter: reports that kernels add, and that the host reads afterwards.
#pragma once

#include <cohort/backends/api.hpp>
#include <cohort/containers/errors.hpp>

#include <climits>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace cohort {

/// Keeps the first `capacity()` reports, and counts the rest. Copies share them. All members but
/// add_report are for the host, and those that read wait for all kernels.
template <class Report, class Space = DefaultExecutionSpace::device_type>
class ErrorReporter {
  template <class T>
  using HostView = typename View<T*, typename Space::execution_space>::host_mirror_type;

 public:
  using report_type = Report;
  using device_type = Space;
  using execution_space = typename Space::execution_space;

  /// Throws if `capacity` is negative.
  ErrorReporter(const std::string& label, int capacity)
      : attempts_(label + "::attempts"),
        reporters_(label + "::reporters", capacity),
        reports_(label + "::reports", capacity) {}
  ErrorReporter(int capacity) : ErrorReporter("ErrorReporter", capacity) {}

  /// False if there was no room. `reporter` is any number that says who reports.
  COHORT_FUNCTION bool add_report(int reporter, const Report& report) const {
    const std::uint64_t at = cohort::atomic_fetch_inc(attempts_.data());
    if (at >= reports_.size()) return false;
    reporters_(at) = reporter;
    reports_(at) = report;
    return true;
  }

  int capacity() const { return reports_.extent_int(0); }
  int num_reports() const { return detail::smaller(num_report_attempts(), capacity()); }
  /// Stops counting at INT_MAX.
  int num_report_attempts() const {
    std::uint64_t attempts = 0;
    cohort::deep_copy(attempts, attempts_);
    return static_cast<int>(detail::smaller(attempts, INT_MAX));
  }
  bool full() const { return num_report_attempts() >= capacity(); }

  /// Who reported, and what, in no fixed order.
  std::pair<std::vector<int>, std::vector<Report>> get_reports() const {
    const int count = num_reports();
    std::pair<std::vector<int>, std::vector<Report>> kept(count, count);
    copy_out(View<int*, HostSpace>(kept.first.data(), count),
             View<Report*, HostSpace>(kept.second.data(), count));
    return kept;
  }

  void clear() const { cohort::deep_copy(attempts_, 0); }

  /// Keeps the reports that fit. Growing forgets the attempts that had found no room.
  void resize(std::size_t new_capacity) {
    detail::checked_count("an ErrorReporter's capacity", new_capacity, 0, INT_MAX);
    ErrorReporter resized = *this;
    cohort::resize(resized.reporters_, new_capacity);
    cohort::resize(resized.reports_, new_capacity);
    if (resized.capacity() > capacity()) cohort::deep_copy(attempts_, num_reports());
    *this = resized;
  }

  // The spellings of Kokkos 4.

  int getCapacity() const { return capacity(); }
  int getNumReports() const { return num_reports(); }
  int getNumReportAttempts() const { return num_report_attempts(); }
  void getReports(std::vector<int>& reporters, std::vector<Report>& reports) const {
    std::tie(reporters, reports) = get_reports();
  }
  void getReports(HostView<int>& reporters, HostView<Report>& reports) const {
    reporters = HostView<int>(reporters_.label(), num_reports());
    reports = HostView<Report>(reports_.label(), reporters.size());
    copy_out(reporters, reports);
  }

 private:
  template <class Reporters, class Reports>
  void copy_out(const Reporters& reporters, const Reports& reports) const {
    const pair<std::size_t, std::size_t> kept(0, reports.size());
    cohort::deep_copy(reporters, cohort::subview(reporters_, kept));
    cohort::deep_copy(reports, cohort::subview(reports_, kept));
  }

  View<std::uint64_t, Space> attempts_;
  View<int*, Space> reporters_;
  View<Report*, Space> reports_;
};

}  // namespace cohort
