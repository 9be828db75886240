#include <cohort/backends/gpu/runtime/instance.hpp>

#include <cohort/backends/gpu/graph/capture.hpp>
#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <utility>

namespace cohort::detail {
namespace {

constinit thread_local bool lends_temporary = false;

}  // namespace

std::unique_lock<std::mutex> lock_and_reserve(std::mutex& mutex, FunctionRef<void()> reserve) {
  std::unique_lock lock(mutex);
  try {
    reserve();
  } catch (const OutOfMemoryError&) {
    if (lends_temporary) throw;
    lock.unlock();
    gpu_runtime()->give_back_memory();
    lock.lock();
    reserve();
  }
  return lock;
}

GpuBuffer::GpuBuffer(GpuBuffer&& other) noexcept
    : kind_(other.kind_),
      device_(other.device_),
      data_(std::exchange(other.data_, nullptr)),
      bytes_(std::exchange(other.bytes_, 0)) {}

char* GpuBuffer::reserve(std::size_t bytes, vendor::Stream stream, std::string_view label) {
  if (bytes > bytes_) {
    clear_if_above(0, stream);
    // A first size that suits most launches, since growing means waiting.
    bytes = larger(bytes, std::size_t{kind_ == MemoryKind::device ? 128U : 16U} << 10);
    device_ = stream.device;
    data_ = static_cast<char*>(allocate_or_fail(device_, kind_, bytes, label));
    bytes_ = bytes;
  }
  return data_;
}

void GpuBuffer::clear() {
  if (data_ == nullptr) return;
  gpu_device(device_).cache.deallocate(kind_, std::exchange(data_, nullptr),
                                       std::exchange(bytes_, 0));
}

void GpuBuffer::clear_if_above(std::size_t bytes, vendor::Stream stream) {
  if (bytes_ <= bytes) return;
  vendor::wait(stream);
  clear();
}

GpuBuffer LaunchBuffers::take_staging() {
  const std::lock_guard lock(mutex);
  if (free_staging.empty()) return GpuBuffer(MemoryKind::pinned);
  GpuBuffer staging = std::move(free_staging.back());
  free_staging.pop_back();
  return staging;
}

void LaunchBuffers::return_staging(GpuBuffer staging) {
  const std::lock_guard lock(mutex);
  free_staging.push_back(std::move(staging));
}

GpuInstance::~GpuInstance() {
  if (owns_stream_) vendor::destroy_stream(stream);
}

void GpuInstance::wait_for_last_work() const noexcept {
  vendor::defer_faults([&] {
    if (has_had_work_) wait_for_gpu(device.id);
    if (!owns_stream_ || vendor::is_being_captured(stream)) return;
    vendor::outside_capture([&] { vendor::wait(stream); });
  });
}

void GpuInstance::require_own_thread() const {
  if (only_thread_ == std::thread::id() || only_thread_ == std::this_thread::get_id()) return;
  fail(
      "cohort: an instance on the per-thread stream was used by another host thread. Give each "
      "thread an instance of its own, or use create().");
}

void GpuInstance::give_back_memory() {
  const std::scoped_lock lock(temporary_mutex_, buffers.mutex);
  wait_for_gpu(device.id);
  for (GpuBuffer* const buffer : device_buffers()) buffer->clear();
  buffers.free_staging.clear();
}

void GpuInstance::with_temporary(std::size_t bytes, std::size_t most_kept, std::string_view label,
                                 FunctionRef<void(char*)> use) {
  const auto captured = [&](GraphMemory& memory) {
    use(memory.reserve(stream, GraphMemory::Use::temporary, bytes, label));
  };
  if (with_graph_memory(stream, captured)) return;
  const auto lock =
      lock_and_reserve(temporary_mutex_, [&] { temporary_.reserve(bytes, stream, label); });
  struct Lending {
    Lending() { lends_temporary = true; }
    ~Lending() { lends_temporary = false; }
  } const lending;
  use(temporary_.data());
  temporary_.clear_if_above(most_kept, stream);
}

}  // namespace cohort::detail
