// A View's element type and memory space in DLPack's terms, and their names for messages.
#pragma once

#include <cohort/python/interpreter.hpp>

#if !__has_include(<dlpack/dlpack.h>)
#error "cohort: Python bindings need <dlpack/dlpack.h>: libdlpack-dev, or conda-forge's dlpack."
#endif
#include <dlpack/dlpack.h>

#include <bit>
#include <string>
#include <string_view>

namespace cohort::detail::dlpack {

/// kDLBool, which headers before 0.8 lack.
inline constexpr std::uint8_t bool_code = 6;

/// By DLPack's code, the letter for a kind of element in NumPy's __array_interface__.
inline constexpr std::string_view numpy_kinds = "iuf  cb";
inline constexpr char numpy_byte_order = std::endian::native == std::endian::big ? '>' : '<';

template <class T>
constexpr std::uint8_t code_of() {
  if constexpr (std::is_same_v<T, bool>) {
    return bool_code;
  } else if constexpr (std::is_integral_v<T>) {
    return std::is_signed_v<T> ? kDLInt : kDLUInt;
  } else if constexpr (OneOf<T, float, double, half_t>) {
    return kDLFloat;
  } else if constexpr (std::is_same_v<T, bhalf_t>) {
    return kDLBfloat;
  } else {
    static_assert(
        requires(T z) { requires OneOf<std::decay_t<decltype(z.imag())>, float, double>; },
        "cohort: a View that Python sees has elements of bool, an integer, half_t, bhalf_t, float, "
        "double, or a complex of float or double.");
    return kDLComplex;
  }
}

/// What an array is, apart from its shape.
struct ArrayType {
  DLDataType element;
  std::size_t alignment;
  bool is_const;
  MemoryKind memory;
  const char* memory_name;
  /// For a GPU's memory.
  int gpu;
};

/// `data` says which GPU, and null stands for the default one.
template <class V>
ArrayType array_type_of([[maybe_unused]] const void* data = nullptr) {
  using T = typename V::non_const_value_type;
  using Memory = typename V::memory_space;
  static_assert(Memory::kind != MemoryKind::scratch && !std::is_same_v<Memory, AnonymousSpace>,
                "cohort: a View that Python sees is in host, device, pinned or managed memory.");
  int gpu = 0;
  if constexpr (runs_on_gpu<typename Memory::execution_space>) {
    gpu = Memory::execution_space::impl_device_holding(data, nullptr);
  }
  static_assert(BuiltInLayout<typename V::array_layout>,
                "cohort: a View that Python sees has LayoutLeft, LayoutRight or LayoutStride.");
  return {{code_of<T>(), 8 * sizeof(T), 1},
          alignof(T),
          std::is_const_v<typename V::value_type>,
          Memory::kind,
          Memory::name(),
          gpu};
}

/// Memory of the emulated GPU that the host may touch is plain host memory to other libraries.
inline DLDevice device_of(const ArrayType& type) {
  const MemoryKind memory = type.memory;
  const bool is_emulated = std::string_view(default_space_name) == "Emulated";
  if (memory == MemoryKind::device) {
    return {is_emulated ? kDLExtDev : COHORT_GPU_IS_AMD ? kDLROCM : kDLCUDA, type.gpu};
  }
  if (memory == MemoryKind::host || is_emulated) return {kDLCPU, 0};
  if (memory == MemoryKind::pinned) return {COHORT_GPU_IS_AMD ? kDLROCMHost : kDLCUDAHost, 0};
  return {COHORT_GPU_IS_AMD ? kDLROCM : kDLCUDAManaged, type.gpu};
}

inline bool host_can_read(int device_type) {
  return device_type == kDLCPU || device_type == kDLCUDAHost || device_type == kDLROCMHost ||
         device_type == kDLCUDAManaged;
}

/// As NumPy names it.
inline std::string name_of(DLDataType type) {
  if (type.code == bool_code) return "bool";
  constexpr const char* kinds[] = {"int", "uint", "float", "handle", "bfloat", "complex"};
  const std::string name = type.code < std::size(kinds)
                               ? format_text("%s%d", kinds[type.code], type.bits)
                               : format_text("DLPack type %d", type.code);
  return type.lanes == 1 ? name : format_text("%sx%d", name.c_str(), type.lanes);
}

inline std::string name_of_device(int type, int id) {
  switch (type) {
    case kDLCPU:
      return "the CPU";
    case kDLCUDAHost:
    case kDLROCMHost:
      return "the CPU (pinned)";
    case kDLCUDA:
      return format_text("CUDA GPU %d", id);
    case kDLCUDAManaged:
      return format_text("CUDA GPU %d (managed)", id);
    case kDLROCM:
      return format_text("ROCm GPU %d", id);
    case kDLExtDev:
      return format_text("emulated GPU %d", id);
    default:
      return format_text("DLPack device type %d", type);
  }
}

}  // namespace cohort::detail::dlpack
