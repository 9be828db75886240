# A toolchain file for Debian 12: its HIP 5.2 with clang 19, since its hipcc crashes on C++20.

set(CMAKE_CXX_COMPILER clang++-19)

# Debian keeps the device libraries and the version file where clang does not look.
file(GLOB bitcode /usr/lib/*/amdgcn/bitcode)
set(COHORT_HIP_FLAGS "--hip-version=5.2.21153 --rocm-device-lib-path=${bitcode} \
-Xoffload-linker ${bitcode}/hip.bc -Wno-unused-command-line-argument"
  CACHE STRING "More flags for every source that is compiled as HIP")
