#include <cohort/backends/gpu/instance.hpp>

#include <cohort/core/arithmetic.hpp>
#include <cohort/core/backend_hooks.hpp>
#include <cohort/core/runtime.hpp>

#include <algorithm>
#include <cfenv>
#include <chrono>
#include <cstring>
#include <span>
#include <utility>

namespace cohort::detail {
namespace {

template <class Word>
bool is_set(Word& word) {
  return std::atomic_ref(word).load(std::memory_order_acquire) != 0;
}

/// Waits for what a kernel writes to pinned memory, which comes well before its stream says so.
void poll(FunctionRef<bool()> is_done, vendor::Stream stream, std::string_view label) {
  using Clock = std::chrono::steady_clock;
  if (!vendor::may_spin()) vendor::wait(stream);
  for (;;) {
    const auto next_look = Clock::now() + std::chrono::microseconds(100);
    do {
      if (is_done()) return;
    } while (Clock::now() < next_look);
    // A kernel that faults never sets the flag; asking the stream throws then.
    if (vendor::is_idle(stream) && !is_done()) {
      fail("cohort: the kernel %s ended without writing its result.", in_quotes(label).c_str());
    }
  }
}

void drop_if_above(std::size_t bytes, GpuBuffer& buffer, vendor::Stream stream) {
  if (buffer.size() <= bytes) return;
  vendor::wait(stream);
  buffer.clear();
}

/// Sets aside the calling thread's rounding mode, traps and flush-to-zero for as long as it lives.
class DefaultRounding {
 public:
  DefaultRounding() {
    std::fegetenv(&before_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultRounding(const DefaultRounding&) = delete;
  DefaultRounding& operator=(const DefaultRounding&) = delete;
  ~DefaultRounding() { std::fesetenv(&before_); }

 private:
  std::fenv_t before_{};
};

constinit thread_local bool lends_temporary = false;

/// Returns with `mutex` locked and `reserve` done. If memory has run out, all instances first give
/// theirs back, which they can do only while this thread holds no lock.
std::unique_lock<std::mutex> lock_and_reserve(std::mutex& mutex, FunctionRef<void()> reserve) {
  std::unique_lock lock(mutex);
  try {
    reserve();
  } catch (const OutOfMemoryError&) {
    if (lends_temporary) throw;
    lock.unlock();
    give_back_launch_memory();
    lock.lock();
    reserve();
  }
  return lock;
}

/// A graph would replay the launch with buffers that have since been reused or freed.
void refuse_captured_buffers(vendor::Stream stream, std::string_view label) {
  if (vendor::is_being_captured(stream)) {
    refuse_capture(stream, in_quotes(label) + " that reduces, scans or needs memory of Cohort's");
  }
}

}  // namespace

void refuse_capture(vendor::Stream stream, const std::string& kernel) {
  if (!vendor::is_being_captured(stream)) return;
  fail("cohort: a kernel %s cannot be captured into a graph. Launch it outside the capture.",
       kernel.c_str());
}

GpuBuffer::GpuBuffer(GpuBuffer&& other) noexcept
    : kind_(other.kind_),
      data_(std::exchange(other.data_, nullptr)),
      bytes_(std::exchange(other.bytes_, 0)) {}

char* GpuBuffer::reserve(std::size_t bytes, vendor::Stream stream, std::string_view label) {
  if (bytes > bytes_) {
    if (data_ != nullptr) vendor::wait(stream);
    clear();
    // A start that suits most launches, since growing means waiting.
    bytes = larger(bytes, std::size_t{kind_ == MemoryKind::device ? 128U : 16U} << 10);
    data_ = static_cast<char*>(allocate_or_fail(kind_, bytes, label));
    bytes_ = bytes;
  }
  return data_;
}

void GpuBuffer::clear() {
  if (data_ != nullptr) free_on_gpu(kind_, std::exchange(data_, nullptr), std::exchange(bytes_, 0));
}

GpuInstance::~GpuInstance() {
  try {
    // The user may have destroyed a stream of their own already, so it cannot be asked.
    if (std::ranges::any_of(device_buffers(), &GpuBuffer::size)) {
      owns_stream_ ? vendor::wait(stream_) : vendor::wait_for_device();
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a failed device fails the next call too
  }
  if (owns_stream_) vendor::destroy_stream(stream_);
}

void GpuInstance::require_own_thread() const {
  if (only_thread_ == std::thread::id() || only_thread_ == std::this_thread::get_id()) return;
  fail(
      "cohort: an instance on the per-thread stream was used by another host thread. Give each "
      "thread an instance of its own, or use create().");
}

void GpuInstance::give_back_memory() {
  const std::scoped_lock lock(temporary_mutex_, mutex_);
  vendor::wait_for_device();
  for (GpuBuffer* const buffer : device_buffers()) buffer->clear();
  ticket_is_zero_ = false;
  free_slots_.clear();
}

GpuBuffer GpuInstance::take_slot() {
  const std::lock_guard lock(mutex_);
  if (free_slots_.empty()) return GpuBuffer(MemoryKind::pinned);
  GpuBuffer slot = std::move(free_slots_.back());
  free_slots_.pop_back();
  return slot;
}

void GpuInstance::return_slot(GpuBuffer slot) {
  const std::lock_guard lock(mutex_);
  free_slots_.push_back(std::move(slot));
}

void GpuInstance::reserve_for(const GpuLaunch& launch) {
  const std::string_view label = launch.call.label;
  LaunchMemory& memory = *launch.memory;
  memory.level1 = level1_.reserve(launch.level1_bytes, stream_, label);
  memory.partials = partials_.reserve(launch.partial_bytes, stream_, label);
  functor_.reserve(launch.functor_bytes_to_copy, stream_, label);
  if (launch.partial_bytes + launch.device_post_bytes + launch.counter_bytes > 0) {
    const std::size_t counter_bytes = larger(launch.counter_bytes, 16);
    if (counter_bytes > ticket_.size()) ticket_is_zero_ = false;
    memory.ticket = reinterpret_cast<unsigned*>(ticket_.reserve(counter_bytes, stream_, label));
    if (!ticket_is_zero_) vendor::fill(stream_, memory.ticket, 0, ticket_.size());
    ticket_is_zero_ = true;
  }
  if (launch.device_post_bytes > 0) {
    // Each launch has a new stamp, so the memory is cleared only when new or when stamps run out.
    if (launch.device_post_bytes > posts_.size() || stamp_ == UINT32_MAX - 1) stamp_ = 0;
    memory.posts =
        reinterpret_cast<std::uint64_t*>(posts_.reserve(launch.device_post_bytes, stream_, label));
    if (stamp_ == 0) vendor::fill(stream_, memory.posts, 0, posts_.size());
    memory.stamp = stamp_ += 2;
  }
}

void GpuInstance::enqueue(const GpuLaunch& launch) {
  const auto lock = lock_and_reserve(mutex_, [&] { reserve_for(launch); });
  FunctorInMemory in_memory{functor_.data()};
  void* arguments[] = {const_cast<void*>(launch.functor), launch.job};
  if (launch.functor_bytes_to_copy > 0) {
    vendor::copy(stream_, functor_.data(), launch.functor, launch.functor_bytes_to_copy);
    // The functor may lie in pinned memory, which a copy reads only when its turn comes.
    vendor::wait(stream_);
    arguments[0] = &in_memory;
  }

  // A kernel that fails may leave the ticket at any count.
  const bool was_zero = std::exchange(ticket_is_zero_, false);
  vendor::launch(stream_, launch.call, arguments);
  ticket_is_zero_ = was_zero;
  drop_if_above(most_kept_level1(), level1_, stream_);
}

void GpuInstance::with_temporary(std::size_t bytes, std::size_t most_kept, std::string_view label,
                                 FunctionRef<void(char*)> use) {
  refuse_captured_buffers(stream_, label);
  const auto lock =
      lock_and_reserve(temporary_mutex_, [&] { temporary_.reserve(bytes, stream_, label); });
  struct Lending {
    Lending() { lends_temporary = true; }
    ~Lending() { lends_temporary = false; }
  } const lending;
  use(temporary_.data());
  drop_if_above(most_kept, temporary_, stream_);
}

void GpuInstance::submit_for_posts(const GpuLaunch& launch) {
  GpuBuffer slot = take_slot();
  const std::size_t bytes = launch.post_count * sizeof(std::uint64_t);
  auto* const posts =
      reinterpret_cast<std::uint64_t*>(slot.reserve(bytes, stream_, launch.call.label));
  std::memset(posts, 0, bytes);
  launch.memory->posts = posts;
  launch.memory->stamp = 2;
  enqueue(launch);

  std::size_t arrived = 0;
  const auto all_arrived = [&] {
    while (arrived < launch.post_count && is_set(posts[arrived])) ++arrived;
    return arrived == launch.post_count;
  };
  poll(all_arrived, stream_, launch.call.label);
  {
    const DefaultRounding as_on_the_gpu;
    launch.join_posts();
  }
  return_slot(std::move(slot));
}

void GpuInstance::submit(const GpuLaunch& launch) {
  if (launch.partial_bytes + launch.device_post_bytes + launch.level1_bytes +
          launch.functor_bytes_to_copy >
      0) {
    refuse_captured_buffers(stream_, launch.call.label);
  }
  if (launch.post_count > 0 && gpu_can_poll()) return submit_for_posts(launch);

  // A result that the kernel cannot reach goes through a pinned slot, after a flag.
  const std::span targets(launch.targets, launch.target_count);
  const auto room_for = [](const Target& target) {
    return target.direct ? 0 : round_up(larger(target.bytes, 1), memory_alignment);
  };
  std::size_t bytes = 0;
  for (const Target& target : targets) bytes += room_for(target);
  if (bytes == 0) return enqueue(launch);

  GpuBuffer slot = take_slot();
  char* const start = slot.reserve(memory_alignment + bytes, stream_, launch.call.label);
  auto& done = *reinterpret_cast<unsigned*>(start);
  done = 0;
  const bool polls = gpu_can_poll();
  if (polls) launch.memory->done = &done;
  const std::vector<Target> wanted(targets.begin(), targets.end());
  char* next = start + memory_alignment;
  for (Target& target : targets) {
    if (!target.direct) target.pointer = std::exchange(next, next + room_for(target));
  }

  enqueue(launch);
  polls ? poll([&] { return is_set(done); }, stream_, launch.call.label) : vendor::wait(stream_);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (!wanted[i].direct && wanted[i].bytes > 0) {
      std::memcpy(wanted[i].pointer, targets[i].pointer, wanted[i].bytes);
    }
  }
  return_slot(std::move(slot));
}

}  // namespace cohort::detail
