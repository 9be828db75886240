# What the scripts and CI share: installing what is missing, and configuring a build.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_root=${COHORT_BUILD_ROOT:-$root/build}
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

fail() {
  echo "$*" >&2
  exit 1
}

# Installs those of the named Debian or Ubuntu packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here, so these are taken to be installed: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}"
}

# Installs what the given preset needs.
install_for() {
  local packages=(g++ cmake make ninja-build libgtest-dev libgmock-dev)
  case $1 in
    serial | openmp | cuda | hip) ;;
    emulated) packages+=(libboost-context-dev) ;;
    hip-debian12-nvidia) packages+=(libamdhip64-dev) ;;
    hip-debian12 | hip-debian12-wave32)
      packages+=(hipcc libamdhip64-dev rocm-device-libs librocprim-dev clang-19 clang-tools-19
        lld-19 libclang-rt-19-dev libomp-19-dev)
      ;;
    *) fail "'$1' is not a backend. Choose one of: serial, openmp, emulated, cuda, hip." ;;
  esac
  if [[ $1 == cuda || $1 == *-nvidia ]] && ! PATH=$PATH:/usr/local/cuda/bin command -v nvcc >/dev/null; then
    fail "nvcc was not found. Install the CUDA toolkit, version 12 or later, from" \
      "https://developer.nvidia.com/cuda-downloads, or choose 'emulated', which needs no GPU."
  fi
  install_packages "${packages[@]}"
}

# configure [BACKEND or PRESET] [CMAKE OPTION...]: prepares a build, and names its folder in `build`.
configure() {
  # A filter left in the cache by an earlier run must not narrow this one.
  local preset=openmp options=(-DCOHORT_TEST_FILTER=)
  if (($#)) && [[ $1 != -* ]]; then
    preset=${1,,}
    shift
  fi
  [[ $preset != hip || -d /opt/rocm ]] || preset=hip-debian12
  install_for "$preset"

  # The preset names an H100. An empty value stands for the card that is present.
  if [[ $preset == cuda ]] && nvidia-smi &>/dev/null; then
    options+=(-DCMAKE_CUDA_ARCHITECTURES=)
  fi
  build=$build_root/$preset
  cmake -S "$root" -B "$build" --preset "$preset" --log-level=WARNING "${options[@]}" "$@"
}

# Lists the project's files that match the patterns, whether or not they are committed yet.
project_files() { git -C "$root" ls-files --cached --others --exclude-standard -- "$@"; }
