#include <cohort/backends/gpu/runtime/selection.hpp>

#include <cohort/backends/gpu/runtime/instance.hpp>
#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/runtime/runtime.hpp>

namespace cohort::detail {

std::int64_t run_selection(const Selection& selection, SelectCall call) {
  const auto check = [&](const char* failure) {
    if (failure == nullptr) return;
    fail("cohort: the selection %s failed: %s. The cause may be an earlier kernel.",
         in_quotes(selection.label).c_str(), failure);
  };
  // CUB counts in an int up to CUDA 12.6, and rocPRIM keeps 32-bit offsets.
  constexpr std::int64_t most_at_once = 1 << 30;

  // Unlike Views, these are freed without a wait for the whole device. The kernel writes its count
  // straight to the host, which saves a copy.
  GpuBuffer temporary;
  GpuBuffer slot(MemoryKind::pinned);
  auto* const kept = reinterpret_cast<std::int64_t*>(
      slot.reserve(sizeof(std::int64_t), selection.stream, selection.label));
  std::int64_t written = 0;
  for (std::int64_t first = 0; first < selection.size; first += most_at_once) {
    const auto count = static_cast<int>(smaller(selection.size - first, most_at_once));
    SelectionPiece piece{first, count, written, nullptr, 0, kept};
    check(call(piece));
    piece.temporary = temporary.reserve(larger(piece.bytes, 1), selection.stream, selection.label);
    const char* const failure = call(piece);
    vendor::wait(selection.stream);
    check(failure);
    written += *kept;
  }
  return written;
}

}  // namespace cohort::detail
