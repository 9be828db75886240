#include <cohort/core/device_choice.hpp>

#include <cohort/core/error.hpp>

namespace cohort::detail {
namespace {

/// Slurm's is last: under mpirun in a batch job, every rank inherits the same value of it.
constexpr const char* local_rank_variables[] = {"OMPI_COMM_WORLD_LOCAL_RANK",
                                                "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                                "PMI_LOCAL_RANK", "SLURM_LOCALID"};

/// The process's place among the ranks on its machine; 0 if no launcher started it.
int local_rank(Environment environment) {
  for (const char* const name : local_rank_variables) {
    const std::string text = environment(name);
    if (text.empty()) continue;
    const int rank = parse_integer(name, text);
    if (rank < 0) fail("cohort: %s is %d, but a local rank must be at least 0.", name, rank);
    return rank;
  }
  return 0;
}

}  // namespace

int choose_device(const InitializationSettings& settings, int count, Environment environment,
                  unsigned random) {
  if (settings.has_device_id()) {
    const int device = settings.get_device_id();
    if (device >= 0 && device < count) return device;
    fail(
        "cohort: the device id (--cohort-device-id, COHORT_DEVICE_ID) is %d, but must be from 0 to "
        "%d on this machine.",
        device, count - 1);
  }
  if (settings.get_map_device_id_by() == "random") {
    return static_cast<int>(random % static_cast<unsigned>(count));
  }
  return local_rank(environment) % count;
}

}  // namespace cohort::detail
