#include <cohort/backends/host/arena.hpp>

#include <cohort/core/base/per_thread.hpp>

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

namespace cohort::detail {
namespace {

/// A larger array goes back to the system when its launch ends.
constexpr std::size_t most_kept_array_bytes = std::size_t{256} << 20;

struct IdleBlock {
  char* data = nullptr;
  std::size_t bytes = 0;

  void release() {
    free_on_host(data);
    *this = {};
  }
};

/// One thread's idle blocks. All are on one list, so that any thread can free them.
class IdleBlocks {
 public:
  IdleBlocks() {
    const std::scoped_lock lock(list_mutex);
    next_ = std::exchange(first, this);
  }
  ~IdleBlocks() {
    const std::scoped_lock lock(list_mutex);
    IdleBlocks** link = &first;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
    release_below(SIZE_MAX);
  }

  static void release_all() {
    const std::scoped_lock lock(list_mutex);
    for (IdleBlocks* each = first; each != nullptr; each = each->next_) {
      each->release_below(SIZE_MAX);
    }
  }

  /// The smallest block that fits, unless it is so large that a later request is likely to miss it.
  IdleBlock take(std::size_t bytes) {
    constexpr std::size_t most_excess = std::size_t{1} << 20;
    const std::scoped_lock lock(mutex_);
    IdleBlock& best = *std::ranges::min_element(blocks_, {}, [&](const IdleBlock& block) {
      return block.bytes >= bytes ? block.bytes : SIZE_MAX;
    });
    const bool suits = best.bytes >= bytes && best.bytes / 4 <= std::max(bytes, most_excess);
    return suits ? std::exchange(best, {}) : IdleBlock{};
  }

  /// In place of the smallest, which costs least to get again.
  void keep(IdleBlock block) {
    const std::scoped_lock lock(mutex_);
    IdleBlock& smallest = *std::ranges::min_element(blocks_, {}, &IdleBlock::bytes);
    if (smallest.data != nullptr) smallest.release();
    smallest = block;
  }

  void release_below(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    for (IdleBlock& block : blocks_) {
      if (block.bytes < bytes) block.release();
    }
  }

 private:
  static inline constinit std::mutex list_mutex;
  static inline constinit IdleBlocks* first = nullptr;

  std::mutex mutex_;
  std::array<IdleBlock, 8> blocks_{};
  IdleBlocks* next_;
};

}  // namespace

void give_back_arenas() { IdleBlocks::release_all(); }

Arena::Arena(std::size_t bytes, std::string_view label, ArenaUse use) : use_(use) {
  if (bytes == 0) return;
  IdleBlock block;
  if (IdleBlocks* const idle = per_thread<IdleBlocks>()) {
    block = idle->take(bytes);
    if (block.data == nullptr) idle->release_below(bytes);  // The new block serves in their place.
  }
  if (block.data == nullptr) {
    block = {static_cast<char*>(allocate_on_host(bytes, label)), bytes};
    if (use == ArenaUse::array) advise_huge_pages(block.data, bytes);
  }
  data_ = block.data;
  bytes_ = block.bytes;
}

Arena::~Arena() {
  if (data_ == nullptr) return;
  IdleBlock block{data_, bytes_};
  IdleBlocks* const idle = per_thread<IdleBlocks>();
  if (idle != nullptr && (use_ == ArenaUse::scratch || bytes_ <= most_kept_array_bytes)) {
    idle->keep(block);
  } else {
    block.release();
  }
}

}  // namespace cohort::detail
