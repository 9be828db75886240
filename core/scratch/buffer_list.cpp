#include <cohort/core/scratch/buffer_list.hpp>

#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/plan/team_planner.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

namespace cohort::detail {
namespace {

/// Host pools are aligned to less, so more would cost a great deal of padding.
constexpr std::size_t most_alignment = 4096;

}  // namespace

struct LayoutBuffer {
  std::string name;
  std::size_t alignment;
  std::uint32_t phase;
  int level;
  std::size_t bytes;
  bool per_thread;
  std::uint16_t stamp;

  std::size_t team_bytes(int team_size) const {
    return per_thread ? multiply_sizes(bytes, team_size) : bytes;
  }
  bool lives_with(const LayoutBuffer& other) const {
    return phase == 0 || other.phase == 0 || phase == other.phase;
  }
};

namespace {

/// Numbers buffers and phases across all layouts.
std::atomic<std::uint32_t> last_number{0};

/// First fit, with the lasting buffers before those of a phase and the most aligned first.
void place(const std::vector<LayoutBuffer>& buffers, std::uint32_t chosen, int level, int team_size,
           Arrangement& result) {
  std::vector<std::size_t> order;
  for (std::size_t slot = 0; slot < buffers.size(); ++slot) {
    if ((chosen >> slot & 1U) != 0) order.push_back(slot);
  }
  std::ranges::sort(order, {}, [&](std::size_t slot) {
    return std::tuple(buffers[slot].phase != 0, too_large - buffers[slot].alignment, slot);
  });

  std::size_t end = 0;
  std::size_t alignment = scratch_alignment;
  std::multimap<std::size_t, const LayoutBuffer*> placed;
  for (const std::size_t slot : order) {
    const LayoutBuffer& buffer = buffers[slot];
    const std::size_t bytes = buffer.team_bytes(team_size);
    std::size_t offset = 0;
    for (const auto& [start, other] : placed) {
      if (!buffer.lives_with(*other)) continue;
      if (add_sizes(offset, bytes) <= start) break;
      const std::size_t after = add_sizes(start, other->team_bytes(team_size));
      offset = std::max(offset, round_up(after, buffer.alignment));
    }
    placed.emplace(offset, &buffer);
    result.offsets[slot] = offset;
    end = std::max(end, add_sizes(offset, bytes));
    alignment = std::max(alignment, buffer.alignment);
  }
  result.alignment[level] = alignment;
  result.bytes[level] = add_sizes(end, alignment - scratch_alignment);
}

}  // namespace

struct BufferList::Data {
  mutable std::atomic<int> holders{1};
  std::vector<LayoutBuffer> buffers;
  std::map<std::uint32_t, std::string> phases;
};

std::size_t Arrangement::start(int level, std::size_t carved) const {
  return round_up(carved, alignment[level]);
}

std::size_t Arrangement::pool_bytes(int level, std::size_t carved) const {
  return bytes[level] == 0 ? carved : add_sizes(start(level, carved), bytes[level]);
}

void BufferList::hold() const { data_->holders.fetch_add(1, std::memory_order_relaxed); }

void BufferList::release() const {
  if (data_->holders.fetch_sub(1, std::memory_order_acq_rel) == 1) delete data_;
}

BufferList::Data& BufferList::edit() {
  if (empty() || data_->holders.load(std::memory_order_acquire) > 1) {
    BufferList own;
    own.data_ = empty() ? new Data : new Data{.buffers = data_->buffers, .phases = data_->phases};
    *this = own;
  }
  return *const_cast<Data*>(data_);
}

int BufferList::size() const { return empty() ? 0 : static_cast<int>(data_->buffers.size()); }

BufferKey BufferList::add(const BufferRequest& request) {
  const auto [given_name, alignment, phase] = request.options;
  const std::string name =
      given_name.empty() ? format_text("buffer %d", size()) : std::string(given_name);
  const auto refuse = [&](const std::string& why) {
    fail("cohort: %s cannot be added to the scratch layout: %s", in_quotes(name).c_str(),
         why.c_str());
  };
  if (request.level != prefer_level0) checked_level(request.level);
  if (size() == most_buffers) {
    refuse(format_text("a layout holds at most %d buffers. Join some into one of higher rank.",
                       most_buffers));
  }
  if (!std::has_single_bit(alignment) || alignment > most_alignment) {
    refuse(format_text("its alignment is %zu, but must be a power of two up to %zu.", alignment,
                       most_alignment));
  }
  if (request.bytes > PTRDIFF_MAX) refuse("an extent is negative, or its size overflows.");
  if (phase != 0 && (empty() || !data_->phases.contains(phase))) {
    refuse("its phase belongs to another layout.");
  }
  const BufferKey key{static_cast<std::uint16_t>(size()),
                      static_cast<std::uint16_t>(++last_number % UINT16_MAX + 1)};
  edit().buffers.push_back(
      {name, alignment, phase, request.level, request.bytes, request.per_thread, key.stamp});
  return key;
}

std::uint32_t BufferList::add_phase(std::string_view name) {
  auto& phases = edit().phases;
  const auto found = std::ranges::find(
      phases, name, [](const auto& phase) { return std::string_view(phase.second); });
  if (found != phases.end() && !name.empty()) return found->first;
  const std::uint32_t number = ++last_number % UINT32_MAX + 1;
  phases.emplace(number,
                 name.empty() ? format_text("phase %zu", phases.size()) : std::string(name));
  return number;
}

Arrangement BufferList::arrange(int team_size, std::size_t carved, std::size_t level0_limit) const {
  Arrangement result;
  if (empty()) return result;
  const std::vector<LayoutBuffer>& buffers = data_->buffers;
  const auto with_level = [&](int level) {
    std::uint32_t bits = 0;
    for (std::size_t slot = 0; slot < buffers.size(); ++slot) {
      if (buffers[slot].level == level) bits |= 1U << slot;
    }
    return bits;
  };
  std::uint32_t at_level0 = with_level(0);
  result.at_level1 = with_level(1);
  for (std::uint32_t undecided = with_level(prefer_level0); undecided != 0;
       undecided &= undecided - 1) {
    const std::uint32_t bit = 1U << std::countr_zero(undecided);
    place(buffers, at_level0 | bit, 0, team_size, result);
    (result.pool_bytes(0, carved) <= level0_limit ? at_level0 : result.at_level1) |= bit;
  }
  place(buffers, at_level0, 0, team_size, result);
  place(buffers, result.at_level1, 1, team_size, result);
  return result;
}

PlannedBuffer BufferList::describe(int slot, int team_size, const Arrangement& arrangement) const {
  if (slot < 0 || slot >= size())
    fail("cohort: there is no buffer %d among the plan's %d.", slot, size());
  const LayoutBuffer& buffer = data_->buffers[slot];
  return {buffer.name, buffer.phase != 0 ? data_->phases.at(buffer.phase) : "",
          static_cast<int>(arrangement.at_level1 >> slot & 1U), arrangement.offsets[slot],
          buffer.team_bytes(team_size)};
}

BufferTable BufferList::table(const Arrangement& arrangement,
                              const std::size_t (&carved)[2]) const {
  BufferTable result{};
  for (int slot = 0; slot < size(); ++slot) {
    const unsigned level = arrangement.at_level1 >> slot & 1U;
    BufferTable::Entry& entry = result.entries[slot];
    entry.stamp = data_->buffers[slot].stamp;
    COHORT_IF_EMULATED((emulated::name_buffer(entry.stamp, data_->buffers[slot].name);))
    entry.level = level;
    entry.alignment_log = std::countr_zero(arrangement.alignment[level]);
    entry.offset =
        arrangement.start(static_cast<int>(level), carved[level]) + arrangement.offsets[slot];
  }
  return result;
}

}  // namespace cohort::detail
