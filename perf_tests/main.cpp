// Reads the flags, times the cases and reports them through Google Benchmark.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <string_view>

#include "bench.hpp"

namespace bench {
namespace {

#ifdef COHORT_VERSION_STRING
constexpr const char* library = "Cohort";
#else
constexpr const char* library = "Kokkos";
#endif

int team_size = 0;  // 0 stands for AUTO
int batch_ms = 10;

void print_help() {
  std::puts(
      "  --team_size=N  threads a team in every team case (default: AUTO)\n"
      "  --batch_ms=N   length of each of a case's seven timed batches (default: 10)");
  benchmark::PrintDefaultHelp();
}

bool read_flag(std::string_view argument, std::string_view prefix, int& value) {
  if (!argument.starts_with(prefix)) return false;
  const char* const end = argument.data() + argument.size();
  const auto [stop, error] = std::from_chars(argument.data() + prefix.size(), end, value);
  return error == std::errc{} && stop == end && value > 0;
}

double time_batch(const std::function<void()>& call, long calls) {
  const auto start = std::chrono::steady_clock::now();
  for (long i = 0; i < calls; ++i) call();
  Kokkos::fence();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void add(std::string name, const Run& run, const Size& size) {
  for (std::size_t i = 0; i < size.size(); ++i) {
    name += i == 0 ? '/' : 'x';
    name += std::to_string(size[i]);
  }
  const auto report = [=](benchmark::State& state) {
    try {
      const Result result = run(size);
      while (state.KeepRunning()) state.SetIterationTime(result.seconds);
      state.counters["checksum"] = result.checksum;
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
    }
  };
  // Google Benchmark's own search for an iteration count would make the inputs again at each step.
  benchmark::RegisterBenchmark(name.c_str(), report)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMicrosecond);
}

}  // namespace

Case::Case(const std::string& name, const Run& run, const std::vector<Size>& table,
           const std::vector<Size>& untuned) {
  for (const Size& size : table) add(name + "/table", run, size);
  for (const Size& size : untuned) add(name + "/untuned", run, size);
}

TeamPolicy team_policy(int league, int vector_length) {
  return team_size > 0 ? TeamPolicy(league, team_size, vector_length)
                       : TeamPolicy(league, Kokkos::AUTO, vector_length);
}

double time_calls(const std::function<void()>& call) {
  time_batch(call, 1);  // The first call loads the kernel and grows the library's buffers.

  const double goal = batch_ms * 1e-3;
  long calls = 1;
  double seconds = 0;
  while ((seconds = time_batch(call, calls)) < goal / 4) calls *= 4;
  calls = std::max(1L, static_cast<long>(static_cast<double>(calls) * goal / seconds));

  // A call that is far longer than a batch is steady enough by itself.
  if (seconds > 10 * goal) return seconds;

  std::array<double, 7> batches{};
  for (double& batch : batches) batch = time_batch(call, calls);
  std::sort(batches.begin(), batches.end());
  return batches[batches.size() / 2] / static_cast<double>(calls);
}

}  // namespace bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv, bench::print_help);
  const Kokkos::ScopeGuard guard(argc, argv);
  for (int i = 1; i < argc; ++i) {
    if (!bench::read_flag(argv[i], "--team_size=", bench::team_size) &&
        !bench::read_flag(argv[i], "--batch_ms=", bench::batch_ms)) {
      std::fprintf(stderr, "%s: unknown flag, or not a positive number. See --help.\n", argv[i]);
      return 2;
    }
  }

  const Kokkos::DefaultExecutionSpace space;
  benchmark::AddCustomContext("library", bench::library);
  benchmark::AddCustomContext("execution_space", space.name());
  benchmark::AddCustomContext("concurrency", std::to_string(space.concurrency()));
  benchmark::AddCustomContext("team_size",
                              bench::team_size > 0 ? std::to_string(bench::team_size) : "AUTO");
  const std::size_t cases = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return cases > 0 ? 0 : 1;
}
