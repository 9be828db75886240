#include <cohort/core/tuning/tuning_key.hpp>

#include <cohort/core/backend/runtime.hpp>

#include <dlfcn.h>
#include <link.h>

#include <bit>
#include <filesystem>
#include <fstream>
#include <map>

namespace cohort::detail {
namespace {

std::string cpu_model() {
  std::ifstream in("/proc/cpuinfo");
  std::string line;
  while (std::getline(in, line) && !line.starts_with("model name")) {
  }
  return line;
}

}  // namespace

std::uint64_t size_class(std::uint64_t size) {
  const auto bits = static_cast<std::uint64_t>(std::bit_width(size));
  return bits < 2 ? size : 2 * bits + (size >> (bits - 2) & 1);
}

const Binary& binary_holding(const void* code) {
  static auto& known = *new std::map<std::string, Binary>;  // Static destructors may launch.
  Dl_info info{};
  link_map* holder = nullptr;
  dladdr1(code, &info, reinterpret_cast<void**>(&holder), RTLD_DL_LINKMAP);
  const std::string path =
      holder != nullptr && holder->l_name[0] != '\0' ? holder->l_name : "/proc/self/exe";
  const auto [place, is_new] = known.try_emplace(path);
  if (is_new) {
    Digest contents;
    std::ifstream in(path, std::ios::binary);
    for (std::string block(1 << 16, '\0'); in.read(block.data(), 1 << 16).gcount() > 0;) {
      contents.add(std::string_view(block).substr(0, in.gcount()));
    }
    std::error_code ignored;
    place->second = {std::filesystem::canonical(path, ignored).filename(), contents.value()};
  }
  return place->second;
}

std::uint64_t device_digest(const DeviceLimits& device) {
  static const std::uint64_t cpu = Digest().add(cpu_model()).value();
  Digest digest;
  device.is_gpu ? digest.add(gpu_runtime()->name_of_device_with(device)) : digest.add(cpu);
  return digest.add(device.multiprocessors).add(device.threads_per_multiprocessor).value();
}

}  // namespace cohort::detail
