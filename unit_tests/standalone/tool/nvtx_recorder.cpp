// Attaches to NVTX as NVIDIA's profilers do, and writes down the ranges as "name(inner())".
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <string>
#include <utility>

namespace {

std::string ranges;

int push(const char* name) {
  ranges += std::string(name) + "(";
  return 0;
}

int pop() {
  ranges += ")";
  return 0;
}

}  // namespace

extern "C" void nvtx_recorder_take(std::string* taken) { *taken = std::exchange(ranges, {}); }

// NOLINTNEXTLINE(readability-identifier-naming): NVTX looks for this name
extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table) {
  const auto* callbacks =
      static_cast<const NvtxExportTableCallbacks*>(get_table(NVTX_ETID_CALLBACKS));
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  if (callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size) == 0) return 0;
  *table[NVTX_CBID_CORE_RangePushA] = reinterpret_cast<NvtxFunctionPointer>(push);
  *table[NVTX_CBID_CORE_RangePop] = reinterpret_cast<NvtxFunctionPointer>(pop);
  return 1;
}
