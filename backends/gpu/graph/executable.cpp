#include <cohort/backends/gpu/graph/executable.hpp>

#include <cohort/core/runtime/runtime.hpp>

#include <algorithm>
#include <deque>
#include <mutex>

namespace cohort::detail {
namespace {

struct SpareExecutable {
  int device;
  std::size_t shape;
  vendor::Executable handle;
};

struct SpareExecutables {
  std::mutex mutex;
  /// The latest is first.
  std::deque<SpareExecutable> all;

  void keep_at_most(std::size_t count) {
    for (; all.size() > count; all.pop_back()) vendor::destroy_executable(all.back().handle);
  }
};

SpareExecutables& spare_executables() {
  static auto& kept = *new SpareExecutables;  // Never destroyed, since static graphs need it.
  return kept;
}

vendor::Executable take_spare(int device, std::size_t shape) {
  auto& [mutex, all] = spare_executables();
  const std::lock_guard lock(mutex);
  const auto found = std::ranges::find_if(all, [&](const SpareExecutable& spare) {
    return spare.device == device && spare.shape == shape;
  });
  if (found == all.end()) return nullptr;
  const vendor::Executable handle = found->handle;
  all.erase(found);
  return handle;
}

}  // namespace

GraphExecutable::GraphExecutable(int device, vendor::Graph graph, std::size_t shape)
    : device_(device), shape_(shape), handle_(take_spare(device, shape)) {
  if (handle_ != nullptr && vendor::update(device, handle_, graph)) return;
  if (handle_ != nullptr) vendor::destroy_executable(handle_);
  handle_ = vendor::instantiate(device, graph);
}

GraphExecutable::~GraphExecutable() {
  if (shape_ == 0 || !is_initialized()) {
    vendor::destroy_executable(handle_);
    return;
  }
  // Enough for the few graphs of one time step. Each holds some of the device's memory.
  constexpr std::size_t most_spares = 4;
  SpareExecutables& spares = spare_executables();
  const std::lock_guard lock(spares.mutex);
  spares.all.push_front({device_, shape_, handle_});
  spares.keep_at_most(most_spares);
}

void GraphExecutable::give_back_spares() {
  const std::lock_guard lock(spare_executables().mutex);
  spare_executables().keep_at_most(0);
}

}  // namespace cohort::detail
