// The buffers of a ScratchLayout with their types erased, and where a launch puts them.
#pragma once

#include <cohort/core/scratch/scratch_space.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace cohort {

/// In place of a level: level 0 if the buffer fits there, and level 1 if not.
inline constexpr int prefer_level0 = 0x100;

/// One buffer of a plan.
struct PlannedBuffer {
  std::string name;
  /// Empty for a buffer that is live in every phase.
  std::string phase;
  int level = 0;
  /// From the aligned start of the layout's part of the pool.
  std::size_t offset = 0;
  /// For the whole team.
  std::size_t bytes = 0;
};

namespace detail {

inline constexpr int most_buffers = 32;

/// How a buffer is to be made, apart from its type, level and extents.
struct BufferOptions {
  std::string_view name;
  std::size_t alignment = 1;
  /// 0 for every phase.
  std::uint32_t phase = 0;
};

struct BufferRequest {
  BufferOptions options;
  int level = 0;
  /// For the team, or for each thread.
  std::size_t bytes = 0;
  bool per_thread = false;
};

/// What a handle knows of its buffer. The stamp tells it from another layout's in the same slot.
struct BufferKey {
  std::uint16_t slot = 0;
  std::uint16_t stamp = 0;
};

/// Where a launch put each buffer. Every team kernel takes one, so it is packed.
struct BufferTable {
  struct Entry {
    std::uint64_t stamp : 16;
    std::uint64_t level : 1;
    /// The pool's start is first rounded up to this power of two.
    std::uint64_t alignment_log : 4;
    std::uint64_t offset : 43;
  };
  Entry entries[most_buffers];
};

/// The scratch of one team.
struct TeamMemory {
  /// What the team can carve; a layout's buffers lie after it.
  ScratchPool pools[2];
  const BufferTable* table = nullptr;
};

/// Which buffers go where, for one team size.
struct Arrangement {
  /// At each level, with the room to align its start.
  std::size_t bytes[2] = {};
  std::size_t alignment[2] = {scratch_alignment, scratch_alignment};
  /// A bit for each buffer at level 1.
  std::uint32_t at_level1 = 0;
  std::size_t offsets[most_buffers] = {};

  /// Where the layout's part starts in a pool whose first `carved` bytes are for carving.
  std::size_t start(int level, std::size_t carved) const;
  std::size_t pool_bytes(int level, std::size_t carved) const;
};

/// A value whose copies are cheap, since they share what they have in common.
class BufferList {
 public:
  BufferList() = default;
  BufferList(const BufferList& other) : data_(other.data_) {
    if (data_ != nullptr) hold();
  }
  BufferList& operator=(BufferList other) {
    const Data* const old = data_;
    data_ = other.data_;
    other.data_ = old;
    return *this;
  }
  ~BufferList() {
    if (data_ != nullptr) release();
  }

  bool empty() const { return data_ == nullptr; }
  int size() const;
  bool operator==(const BufferList&) const = default;

  // These throw for bad input, and leave the list as it was.
  BufferKey add(const BufferRequest& request);
  std::uint32_t add_phase(std::string_view name);

  /// In the order of declaration, each buffer that prefers level 0 goes there if that pool, with
  /// `carved` bytes in front, then stays within `level0_limit`.
  Arrangement arrange(int team_size, std::size_t carved, std::size_t level0_limit) const;

  PlannedBuffer describe(int slot, int team_size, const Arrangement& arrangement) const;
  BufferTable table(const Arrangement& arrangement, const std::size_t (&carved)[2]) const;

 private:
  struct Data;
  void hold() const;
  void release() const;
  Data& edit();

  const Data* data_ = nullptr;
};

}  // namespace detail
}  // namespace cohort
