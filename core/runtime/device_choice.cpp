#include <cohort/core/runtime/device_choice.hpp>

#include <cohort/core/base/error.hpp>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <optional>
#include <sstream>
#include <vector>

namespace cohort::detail {
namespace {

/// In order of precedence. The schedulers' variables are last, since under mpirun in a batch job
/// every rank inherits the same value. Flux comes before Slurm, inside which it may run.
constexpr const char* local_rank_variables[] = {"OMPI_COMM_WORLD_LOCAL_RANK",
                                                "MV2_COMM_WORLD_LOCAL_RANK",
                                                "MPI_LOCALRANKID",
                                                "PALS_LOCAL_RANKID",
                                                "PMI_LOCAL_RANK",
                                                "JSM_NAMESPACE_LOCAL_RANK",
                                                "FLUX_TASK_LOCAL_ID",
                                                "SLURM_LOCALID"};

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

int require_device(const char* source, int device, int count) {
  if (device >= 0 && device < count) return device;
  fail("cohort: %s is %d, but must be from 0 to %d on this machine.", source, device, count - 1);
}

/// The GPUs to choose from, in order. One list may serve machines that lack some of them.
std::vector<int> visible_devices(int count, Environment environment) {
  constexpr const char* name = "KOKKOS_VISIBLE_DEVICES";
  std::string text = environment(name);
  std::ranges::replace(text, ',', ' ');
  std::istringstream words(text);
  std::vector<int> devices;
  for (std::string word; words >> word;) devices.push_back(parse_integer(name, word));
  if (devices.empty()) {
    devices.resize(count);
    std::iota(devices.begin(), devices.end(), 0);
  }
  return devices;
}

/// The GPU that CTest has set aside for the rank, if it is handing them out.
std::optional<int> ctest_device(int rank, int count, Environment environment) {
  std::string type = environment("CTEST_KOKKOS_DEVICE_TYPE");
  if (type.empty() || environment("CTEST_RESOURCE_GROUP_COUNT").empty()) return std::nullopt;
  std::ranges::transform(type, type.begin(), [](unsigned char c) { return std::toupper(c); });
  const std::string name = format_text("CTEST_RESOURCE_GROUP_%d_%s", rank, type.c_str());
  const std::string resources = environment(name.c_str());
  if (resources.empty() && rank == 0) return std::nullopt;  // The test has asked for no GPU.
  constexpr std::string_view label = "id:";
  if (!resources.starts_with(label)) {
    fail(
        "cohort: %s is \"%s\", but must name the GPU of local rank %d, as in id:0,slots:1. Give "
        "the test a resource group for each rank.",
        name.c_str(), resources.c_str(), rank);
  }
  const std::string source = "the id in " + name;
  const std::string id = resources.substr(0, resources.find(',')).substr(label.size());
  return require_device(source.c_str(), parse_integer(source, id), count);
}

}  // namespace

int choose_device(const InitializationSettings& settings, int count, Environment environment,
                  unsigned random) {
  const std::vector<int> visible = visible_devices(count, environment);
  std::size_t place = random;
  if (settings.has_device_id()) {
    place = require_device("the device id (--cohort-device-id, COHORT_DEVICE_ID)",
                           settings.get_device_id(), static_cast<int>(visible.size()));
  } else if (settings.get_map_device_id_by() != "random") {
    const int rank = local_rank(environment);
    if (const std::optional<int> device = ctest_device(rank, count, environment)) return *device;
    place = rank;
  }
  return require_device("the chosen GPU of KOKKOS_VISIBLE_DEVICES", visible[place % visible.size()],
                        count);
}

}  // namespace cohort::detail
