#include <cohort/backends/host/worker.hpp>

#include <atomic>
#include <thread>

namespace cohort::detail {
namespace {

constinit std::atomic<const Crew*> has_turn{nullptr};

}  // namespace

Crew::~Crew() {
  if (has_turn.load(std::memory_order_relaxed) == this) {
    has_turn.store(nullptr, std::memory_order_release);
  }
}

unsigned Crew::take_turn() {
  for (const Crew* holder = has_turn; holder != this; holder = has_turn) {
    if (holder != nullptr) {
      std::this_thread::yield();
    } else {
      has_turn.compare_exchange_weak(holder, this);
    }
  }
  return static_cast<unsigned>(size_);
}

int first_worker_number(int count) noexcept {
  Worker& worker = this_worker;
  if (worker.crew == nullptr) return -1;
  if (worker.numbers == UINT_MAX) worker.numbers = worker.crew->take_turn();
  return worker.numbers <= static_cast<unsigned>(count) ? worker.rank : -1;
}

}  // namespace cohort::detail
