#include <cohort/backends/emulated/memory.hpp>

#include <cohort/backends/emulated/grid.hpp>
#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/base/spaces.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <utility>

namespace cohort::detail::emulated {
namespace {

struct Mapping {
  /// Without the guard page.
  std::size_t bytes;
  MemoryPlace place;
  std::string label;
};

struct Memory {
  std::recursive_mutex mutex;
  std::map<char*, Mapping, std::greater<>> mappings;
  std::map<int, std::size_t> taken;
  std::optional<std::string> use_of_other_device;
  int openings = 0;
  struct sigaction earlier_handler{};
};

// Never destroyed, since static Views may outlive every other static.
Memory& memory() {
  static auto* const state = new Memory;
  return *state;
}

/// The device that this thread runs a kernel for.
constinit thread_local int running_device = no_device;

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

/// The mapping that holds `address`, guard page included, or null.
const std::pair<char* const, Mapping>* find(const void* address) {
  auto* const byte = static_cast<char*>(const_cast<void*>(address));
  const auto found = memory().mappings.lower_bound(byte);
  const bool inside =
      found != memory().mappings.end() && byte < found->first + found->second.bytes + page_bytes();
  return inside ? &*found : nullptr;
}

void set_open(const std::pair<char* const, Mapping>* entry, bool open) {
  if (entry == nullptr || entry->second.place.kind != MemoryKind::device) return;
  mprotect(entry->first, entry->second.bytes, open ? PROT_READ | PROT_WRITE : PROT_NONE);
}

/// The faulting code is the user's own load or store, so it holds no lock that this could need.
void on_fault(int signal, siginfo_t* info, void* /*context*/) {
  if (const auto* const entry = find(info->si_addr)) {
    const std::string label = in_quotes(entry->second.label);
    if (static_cast<char*>(info->si_addr) >= entry->first + entry->second.bytes) {
      std::fprintf(stderr, "cohort: %s went past the end of %s.\n", who_is_running().c_str(),
                   label.c_str());
    } else if (running_device != no_device) {
      if (!memory().use_of_other_device) {
        memory().use_of_other_device = format_text(
            "cohort: %s runs on GPU %d, but touched %s, which is on GPU %d. Launch it on an "
            "instance of that GPU, or deep_copy the View to this one.",
            who_is_running().c_str(), running_device, label.c_str(), entry->second.place.device);
      }
      return set_open(entry, true);
    } else {
      std::fprintf(stderr,
                   "cohort: %s touched the device memory of %s. Use it in a kernel of the GPU, or "
                   "deep_copy it to a mirror.\n",
                   who_is_running().c_str(), label.c_str());
    }
  }
  // The access runs again on return, and then meets the debugger, sanitizer or default action.
  sigaction(signal, &memory().earlier_handler, nullptr);
  if (info->si_code <= 0) raise(signal);
}

}  // namespace

void fill_with_poison(void* start, std::size_t bytes) {
  if (bytes > 0) std::memset(start, poison, std::min(bytes, std::size_t{1} << 20));
}

void* map_memory(MemoryPlace place, std::size_t bytes, std::size_t capacity,
                 std::string_view label) {
  const std::lock_guard lock(memory().mutex);
  const std::size_t whole_pages = round_up(bytes, page_bytes());
  if (whole_pages > capacity - memory().taken[place.device]) return nullptr;
  void* const pages = mmap(nullptr, whole_pages + page_bytes(), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  auto* const start = static_cast<char*>(pages);
  mprotect(start + whole_pages, page_bytes(), PROT_NONE);
  // As close to the guard page as alignment allows.
  char* const pointer = start + whole_pages - round_up(bytes, memory_alignment);
  fill_with_poison(pointer, bytes);
  memory().taken[place.device] += whole_pages;
  const auto entry =
      memory().mappings.emplace(start, Mapping{whole_pages, place, std::string(label)}).first;
  set_open(&*entry, memory().openings > 0);
  return pointer;
}

void unmap_memory(void* pointer) noexcept {
  const std::lock_guard lock(memory().mutex);
  const auto [start, mapping] = *find(pointer);
  munmap(start, mapping.bytes + page_bytes());
  memory().taken[mapping.place.device] -= mapping.bytes;
  memory().mappings.erase(start);
}

std::size_t mapped_bytes(int device) {
  const std::lock_guard lock(memory().mutex);
  return memory().taken[device];
}

MemoryPlace place_of(const void* address) {
  const std::lock_guard lock(memory().mutex);
  const auto* const entry = find(address);
  return entry != nullptr ? entry->second.place : MemoryPlace{};
}

DeviceAccess::DeviceAccess(int device) : everything_(true) {
  memory().mutex.lock();
  if (memory().openings++ > 0) return;
  running_device = device;
  for (const auto& entry : memory().mappings) {
    if (entry.second.place.device == device) set_open(&entry, true);
  }
}

DeviceAccess::DeviceAccess(const void* first, const void* second)
    : everything_(false), addresses_{first, second} {
  memory().mutex.lock();
  ++memory().openings;
  for (const void* const address : addresses_) set_open(find(address), true);
}

DeviceAccess::~DeviceAccess() {
  if (--memory().openings == 0) {
    for (const void* const address : addresses_) set_open(find(address), false);
    if (everything_) {
      running_device = no_device;
      for (const auto& entry : memory().mappings) set_open(&entry, false);
    }
  }
  memory().mutex.unlock();
}

std::optional<std::string> take_use_of_other_device() {
  const std::lock_guard lock(memory().mutex);
  return std::exchange(memory().use_of_other_device, std::nullopt);
}

void explain_faults() {
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &memory().earlier_handler);
}

}  // namespace cohort::detail::emulated
