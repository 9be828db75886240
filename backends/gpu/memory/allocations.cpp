// A block that is freed in stream order waits in a list. The instance that it was made on may have
// it again at once, since its new work runs after its old; but not before the other instances that
// may have used the block have finished. The next wait for all devices empties the list.
//
// The vendors' own stream-ordered pools are not used: MPI libraries cannot share their memory, and
// a free there does not look after other streams.
#include <cohort/backends/gpu/memory/allocations.hpp>

#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

namespace cohort::detail {

constinit std::atomic<std::uint64_t> ordered_allocations{0};

namespace {

/// Beyond these a free waits after all, since other libraries and ranks share the card, and an
/// allocation searches the list.
constexpr std::size_t card_share_of_freed_blocks = 16;
constexpr std::size_t most_freed_blocks = 1024;

struct ProgramBlock {
  char* pointer = nullptr;
  MemoryKind kind = MemoryKind::device;
  int device = 0;
  std::size_t bytes = 0;
  std::string label;
  /// The number of the instance in whose order it is freed, or 0.
  std::uint32_t instance = 0;
  /// What ordered_allocations became when it was allocated.
  std::uint64_t birth = 0;
};

struct FreedBlock {
  ProgramBlock block;
  /// Ends of the work of the other instances that may have used it.
  std::vector<SharedEvent> other_uses;
  /// False if one of those instances cannot be given an event.
  bool is_reusable = true;
  std::uint64_t serial = 0;
};

struct ProgramMemory {
  std::mutex mutex;
  /// Left out are the blocks of a machine with one device that are not freed in stream order.
  std::map<const void*, ProgramBlock, std::greater<>> live;
  /// The oldest is first.
  std::deque<FreedBlock> freed;
  std::map<int, std::size_t> freed_bytes;
  std::atomic<std::uint64_t> last_freed{0};
};

ProgramMemory& program_memory() {
  static ProgramMemory& kept = *new ProgramMemory;  // Never destroyed, since static Views need it.
  return kept;
}

/// Fills in `wanted` from a freed block of its instance, if one is ready.
bool take_freed_block(ProgramBlock& wanted) {
  // With no cache sizes are exact, so that an overrun is found.
  const std::size_t slack = gpu_device(wanted.device).cache.capacity() > 0 ? wanted.bytes / 8 : 0;
  int queries_left = 4;  // Later blocks are no likelier to be ready.
  const auto has_ended = [&](const SharedEvent& use) {
    bool passed = false;
    if (queries_left > 0) vendor::outside_capture([&] { passed = vendor::has_passed(use.get()); });
    if (!passed) --queries_left;
    return passed;
  };
  ProgramMemory& memory = program_memory();
  // A query may run the emulated GPU's work, which may free Views, so it is made with no lock.
  for (std::uint64_t after = 0;;) {
    std::unique_lock lock(memory.mutex);
    auto found = std::ranges::find_if(memory.freed, [&](const FreedBlock& freed) {
      return freed.serial > after && freed.is_reusable && freed.block.instance == wanted.instance &&
             freed.block.bytes >= wanted.bytes && freed.block.bytes - wanted.bytes <= slack &&
             (queries_left > 0 || freed.other_uses.empty());
    });
    if (found == memory.freed.end()) return false;
    after = found->serial;
    if (const std::vector<SharedEvent> uses = found->other_uses; !uses.empty()) {
      lock.unlock();
      if (!std::ranges::all_of(uses, has_ended)) continue;
      lock.lock();
      found = std::ranges::find(memory.freed, after, &FreedBlock::serial);
      if (found == memory.freed.end()) continue;
    }
    wanted.pointer = found->block.pointer;
    wanted.bytes = found->block.bytes;
    memory.freed_bytes[wanted.device] -= wanted.bytes;
    memory.freed.erase(found);
    return true;
  }
}

/// Puts an event behind the work of each other instance that has been used since the allocation.
void find_other_uses(FreedBlock& freed) {
  freed.is_reusable = false;  // In case a call throws.
  bool knows_all = true;
  for_each_instance([&](GpuInstance& other) {
    if (other.number == freed.block.instance || other.last_use < freed.block.birth) return;
    if (!other.owns_stream() || vendor::is_being_captured(other.stream)) {
      knows_all = false;
    } else {
      freed.other_uses.push_back(event_in(other.stream));
    }
  });
  freed.is_reusable = knows_all;
}

void free_in_stream_order(ProgramBlock block) {
  const int device = block.device;
  FreedBlock freed{std::move(block), {}};
  vendor::defer_faults([&] { find_other_uses(freed); });
  ProgramMemory& memory = program_memory();
  std::unique_lock lock(memory.mutex);
  const std::size_t bytes = memory.freed_bytes[device] += freed.block.bytes;
  freed.serial = ++memory.last_freed;
  memory.freed.push_back(std::move(freed));
  const bool is_full =
      memory.freed.size() > most_freed_blocks ||
      bytes > gpu_device(device).info.limits.memory_bytes / card_share_of_freed_blocks;
  lock.unlock();
  if (is_full || !is_initialized()) vendor::defer_faults([] { wait_for_gpus(); });
}

}  // namespace

void* allocate_for_program(MemoryKind kind, std::size_t bytes, std::string_view label,
                           Placement place) {
  ProgramBlock block{nullptr, kind, place.device < 0 ? gpu_id() : place.device, bytes, {}};
  if (place.has_gpu_instance) {
    const GpuInstance& instance =
        instance_or_default(static_cast<GpuInstance*>(place.gpu_instance));
    block.device = instance.device.id;
    if (kind == MemoryKind::device && place.device >= 0 && place.device != block.device) {
      fail(
          "cohort: the View %s was given the memory space of GPU %d and an instance of GPU %d. "
          "Give it only the instance, or only the memory space.",
          in_quotes(label).c_str(), place.device, block.device);
    }
    // The host may use other kinds of memory at any time, and a graph may run on any stream.
    if (kind == MemoryKind::device && instance.orders_memory &&
        !vendor::is_being_captured(instance.stream)) {
      block.instance = instance.number;
      block.birth = ++ordered_allocations;
    }
  }
  vendor::select_device(block.device);  // Even if the block is one that was kept.
  if (block.instance == 0 || !take_freed_block(block)) {
    block.pointer = static_cast<char*>(try_allocate(block.device, kind, bytes, label));
  }
  if (block.pointer == nullptr) {
    gpu_runtime()->give_back_memory();
    block.pointer = static_cast<char*>(allocate_or_fail(block.device, kind, bytes, label));
  }
  char* const pointer = block.pointer;
  if (block.instance != 0 || machine_has_several_gpus()) {
    block.label = label;
    const std::lock_guard lock(program_memory().mutex);
    program_memory().live[pointer] = std::move(block);
  }
  return pointer;
}

bool is_freed_in_stream_order(const void* pointer) {
  ProgramMemory& memory = program_memory();
  const std::lock_guard lock(memory.mutex);
  const auto found = memory.live.find(pointer);
  return found != memory.live.end() && found->second.instance != 0;
}

void deallocate_for_program(MemoryKind kind, void* pointer, std::size_t bytes) {
  std::unique_lock lock(program_memory().mutex);
  auto entry = program_memory().live.extract(pointer);
  lock.unlock();
  if (entry && entry.mapped().instance != 0) return free_in_stream_order(std::move(entry.mapped()));
  GpuDevice& device = entry ? gpu_device(entry.mapped().device) : default_gpu_device();
  device.cache.deallocate(kind, pointer, bytes);
}

void release_freed_blocks_after(FunctionRef<void()> wait) {
  ProgramMemory& memory = program_memory();
  const std::uint64_t last = memory.last_freed;
  wait();
  while (last > 0) {
    std::unique_lock lock(memory.mutex);
    if (memory.freed.empty() || memory.freed.front().serial > last) return;
    const FreedBlock freed = std::move(memory.freed.front());
    memory.freed.pop_front();
    const ProgramBlock& block = freed.block;
    memory.freed_bytes[block.device] -= block.bytes;
    lock.unlock();
    gpu_device(block.device).cache.deallocate(block.kind, block.pointer, block.bytes);
  }
}

std::optional<FoundAllocation> find_allocation(const void* address, int except_on) {
  ProgramMemory& memory = program_memory();
  const std::lock_guard lock(memory.mutex);
  const auto found = memory.live.lower_bound(address);
  if (found == memory.live.end()) return std::nullopt;
  const ProgramBlock& block = found->second;
  if (block.kind != MemoryKind::device || block.device == except_on ||
      !std::less<const void*>()(address, block.pointer + block.bytes)) {
    return std::nullopt;
  }
  return FoundAllocation{block.device, block.label};
}

}  // namespace cohort::detail
