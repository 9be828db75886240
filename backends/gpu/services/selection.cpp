#include <cohort/backends/gpu/services/selection.hpp>

#include <cohort/backends/gpu/profile/stream_timer.hpp>
#include <cohort/backends/gpu/runtime/instance.hpp>
#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/base/error.hpp>

namespace cohort::detail {

std::int64_t run_selection(std::string_view label, GpuInstance* instance, std::int64_t size,
                           FunctionRef<const char*(SelectionBatch&)> select) {
  const vendor::Stream stream = stream_of(instance);
  const StreamTimer timer(instance, "select", label, size);
  const auto check = [&](const char* failure) {
    if (failure == nullptr) return;
    fail("cohort: the selection %s failed: %s. The cause may be an earlier kernel.",
         in_quotes(label).c_str(), failure);
  };
  // CUB counts in an int up to CUDA 12.6, and rocPRIM keeps 32-bit offsets.
  constexpr std::int64_t most_at_once = 1 << 30;

  // Unlike Views, these are freed without a wait for the whole device. The kernel writes its count
  // straight to the host, which saves a copy.
  GpuBuffer temporary;
  GpuBuffer slot(MemoryKind::pinned);
  auto* const kept =
      reinterpret_cast<std::int64_t*>(slot.reserve(sizeof(std::int64_t), stream, label));
  std::int64_t written = 0;
  for (std::int64_t first = 0; first < size; first += most_at_once) {
    const auto count = static_cast<int>(smaller(size - first, most_at_once));
    SelectionBatch batch{stream, first, count, written, nullptr, 0, kept};
    check(select(batch));
    batch.temporary = temporary.reserve(larger(batch.bytes, 1), stream, label);
    const char* const failure = select(batch);
    const profile::Call wait(profile::Activity::wait);
    vendor::wait(stream);
    check(failure);
    written += *kept;
  }
  return written;
}

}  // namespace cohort::detail
