#!/usr/bin/env bash
# Installed as nvcc_wrapper, for builds without CMake. It takes the host compiler's command line,
# compiles sources with nvcc for the GPUs that Cohort was built for, and links what Cohort needs.
set -euo pipefail

# CMake fills these in.
nvcc='@CUDAToolkit_NVCC_EXECUTABLE@'
cxx=${NVCC_WRAPPER_DEFAULT_COMPILER:-'@CMAKE_CXX_COMPILER@'}
launcher='@launcher_dir@/nvcc_launcher.sh'
[[ $launcher == /* ]] || launcher=$(dirname "$(realpath "$0")")/$launcher
IFS=';' read -ra targets <<<'@cohort_launcher_flags@'
IFS=';' read -ra compile_flags <<<'@wrapper_compile_flags@'
IFS=';' read -ra link_flags <<<'@wrapper_link_flags@'

# Under CMake it is the host compiler, since Kokkos::kokkos brings the launcher. CMake's own probes
# run in CMakeFiles.
if [[ -n ${COHORT_UNDER_LAUNCHER-} || $PWD/ == */CMakeFiles/* ]]; then
  COHORT_UNDER_LAUNCHER=1 exec "$cxx" "$@"
fi

step='link'
output=() flags=() sources=() inputs=()
while (($#)); do
  case $1 in
    -c) [[ $step != link ]] || step=compile ;;
    -E | -M | -MM | -S | -fsyntax-only) step=host && flags+=("$1") ;;
    -o) output=("$1" "$2") && shift ;;
    -ccbin) cxx=$2 && shift ;;
    -x) shift ;;
    # Cohort needs C++20, and the launcher gives nvcc its options for lambdas.
    -std=*1[147yz] | -expt-* | -extended-lambda | -Wext-lambda-captures-this) ;;
    -I | -D | -U | -isystem | -include | -MF | -MT | -Xcompiler) flags+=("$1" "$2") && shift ;;
    -l | -L | -Xlinker) inputs+=("$1" "$2") && shift ;;
    -l* | -L* | -Wl,* | -shared | *.[oa] | *.so | *.so.*) inputs+=("$1") ;;
    -*) flags+=("$1") ;;
    *.cpp | *.cc | *.cxx | *.c++ | *.C | *.cu) sources+=("$1") ;;
    *) flags+=("$1") ;;
  esac
  shift
done

# launch compile|link ARGUMENT...
launch() { bash "$launcher" "$1" "$nvcc" "$cxx" "$cxx" "${@:2}"; }

# compile SOURCE -o OBJECT
compile() { launch compile "${targets[@]}" "${compile_flags[@]}" "${flags[@]}" -c "$@"; }

if [[ $step == host || $((${#sources[@]} + ${#inputs[@]})) == 0 ]]; then
  # The link step runs the host compiler without nvcc's options.
  launch link "${targets[0]}" -std=c++20 "${compile_flags[@]}" "${flags[@]}" -x c++ \
    "${sources[@]}" "${output[@]}"
elif [[ $step == compile ]]; then
  for source in "${sources[@]}"; do
    name=${source##*/}
    compile "$source" -o "${output[1]:-${name%.*}.o}"
  done
else
  folder=$(mktemp -d)
  trap 'rm -rf "$folder"' EXIT
  objects=()
  for source in "${sources[@]}"; do
    objects+=("$folder/${#objects[@]}.o")
    compile "$source" -o "${objects[-1]}"
  done
  launch link "${targets[@]}" "${flags[@]}" "${objects[@]}" "${inputs[@]}" "${link_flags[@]}" \
    "${output[@]}"
fi
