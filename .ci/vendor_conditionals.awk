# Fails on a preprocessor conditional that asks which GPU, or which GPU compiler, is in use.

{ line = continued ? line $0 : $0; continued = /\\$/ }

!continued && line ~ /^[ \t]*#[ \t]*(el)?if/ &&
line ~ /__(CUDA|NVCC|HIP|AMDGCN|AMDGPU|NVPTX|gfx)|(CUDA|CUDART|HIP)_VERSION|_ENABLE_(CUDA|HIP|EMULATED)/ {
  printf "%s:%d: move this into core/macros.hpp or a vendor layer: %s\n", FILENAME, FNR, line
  found = 1
}

END { exit found }
