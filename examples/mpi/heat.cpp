// The heat equation on a square plate with cold edges, with a band of rows on each MPI rank.
//
//   mpirun -n 4 heat [--gpu-aware]
#include <cohort/cohort.hpp>
#include <cohort/core/math.hpp>

#include <mpi.h>

#include <cstdint>
#include <cstdio>
#include <numbers>
#include <string_view>
#include <utility>

namespace {

constexpr int n = 67;  // Inner points along a side.
constexpr int steps = 50;
constexpr double rate = 0.2;  // Diffusivity times the time step, over the spacing squared.
constexpr double angle = std::numbers::pi / (n + 1);

// LayoutRight keeps a row contiguous on every backend, so that MPI can take it as it is.
using Field = cohort::View<double**, cohort::LayoutRight>;
using Points =
    cohort::MDRangePolicy<cohort::Rank<2, cohort::Iterate::Right, cohort::Iterate::Right>>;

/// This rank's rows are 1 to `rows` of its Fields, between two halo rows.
struct Band {
  Band(int rank, int ranks)
      : offset(n * rank / ranks),
        rows(n * (rank + 1) / ranks - offset),
        above(rank > 0 ? rank - 1 : MPI_PROC_NULL),
        below(rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL) {}

  Points points() const { return Points({1, 1}, {rows + 1, n + 1}); }

  /// The plate's slowest mode, which keeps its shape as it cools.
  COHORT_FUNCTION double mode(int i, int j) const {
    return cohort::sin(angle * (offset + i)) * cohort::sin(angle * j);
  }

  int offset, rows, above, below;
};

class HaloExchange {
 public:
  explicit HaloExchange(bool gpu_aware) : gpu_aware_(gpu_aware) {}

  void operator()(const Band& band, const Field& u) const {
    const cohort::ScopedRegion region("halo exchange");
    cohort::fence();  // MPI knows nothing of the kernel that is still writing the rows.
    shift(u, 1, band.above, band.rows + 1, band.below);
    shift(u, band.rows, band.below, 0, band.above);
  }

 private:
  void shift(const Field& u, int out_row, int to, int in_row, int from) const {
    const auto out = cohort::subview(u, out_row, cohort::ALL);
    const auto in = cohort::subview(u, in_row, cohort::ALL);
    if (gpu_aware_) return send_and_receive(out.data(), to, in.data(), from);

    if (to != MPI_PROC_NULL) cohort::deep_copy(outgoing_, out);
    send_and_receive(outgoing_.data(), to, incoming_.data(), from);
    if (from != MPI_PROC_NULL) cohort::deep_copy(in, incoming_);
  }

  static void send_and_receive(const double* out, int to, double* in, int from) {
    MPI_Sendrecv(out, n + 2, MPI_DOUBLE, to, 0, in, n + 2, MPI_DOUBLE, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  }

  using PinnedRow = cohort::View<double*, cohort::SharedHostPinnedSpace>;
  bool gpu_aware_;
  PinnedRow outgoing_{"outgoing", n + 2};
  PinnedRow incoming_{"incoming", n + 2};
};

/// True if every rank's rows match the exact solution.
bool solve(int rank, int ranks, bool gpu_aware) {
  const Band band(rank, ranks);
  const HaloExchange exchange_halos(gpu_aware);
  Field u("u", band.rows + 2, n + 2);
  Field next("next", band.rows + 2, n + 2);
  cohort::parallel_for(
      "start", band.points(), COHORT_LAMBDA(int i, int j) { u(i, j) = band.mode(i, j); });

  for (int step = 0; step < steps; ++step) {
    exchange_halos(band, u);
    cohort::parallel_for(
        "diffuse", band.points(), COHORT_LAMBDA(int i, int j) {
          const double around = u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1);
          next(i, j) = u(i, j) + rate * (around - 4 * u(i, j));
        });
    std::swap(u, next);
  }

  // The sum of the values' bits is exact, so unlike the heat it cannot depend on the bands.
  const double decay = cohort::pow(1 - 4 * rate * (1 - cohort::cos(angle)), steps);
  double heat = 0;
  std::uint64_t checksum = 0;
  std::uint64_t wrong = 0;
  cohort::parallel_reduce(
      "measure", band.points(),
      COHORT_LAMBDA(int i, int j, double& sum, std::uint64_t& bits, std::uint64_t& misses) {
        sum += u(i, j);
        bits += __builtin_bit_cast(std::uint64_t, u(i, j));
        misses += cohort::abs(u(i, j) - decay * band.mode(i, j)) < 1e-12 ? 0 : 1;
      },
      heat, checksum, wrong);
  MPI_Allreduce(MPI_IN_PLACE, &heat, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &checksum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);

  if (rank == 0) {
    std::printf("ranks: %d\nheat: %.6f, checksum: %016llx, wrong points: %llu\n", ranks, heat,
                static_cast<unsigned long long>(checksum), static_cast<unsigned long long>(wrong));
  }
  return wrong == 0;
}

int run(int argc, char** argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const cohort::ScopeGuard guard(argc, argv);  // Each rank takes a GPU by its local rank.
  const bool gpu_aware = argc == 2 && std::string_view(argv[1]) == "--gpu-aware";
  if (argc > (gpu_aware ? 2 : 1) || ranks > n) {
    if (rank == 0) std::fprintf(stderr, "Usage: mpirun -n <1 to %d> heat [--gpu-aware]\n", n);
    return 2;
  }
  return solve(rank, ranks, gpu_aware) ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  int level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  int status = 1;
  try {
    status = run(argc, argv);
  } catch (const cohort::Error& error) {
    // The other ranks may be waiting for this one.
    std::fprintf(stderr, "%s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD,
              dynamic_cast<const cohort::NoDeviceError*>(&error) != nullptr ? 77 : 1);
  }
  MPI_Finalize();
  return status;
}
