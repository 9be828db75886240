#!/usr/bin/env bash
# Sends the compile and link commands of targets that link Cohort through nvcc, and runs all other
# commands unchanged.
#
#   nvcc_launcher.sh compile|link NVCC CXX [other launchers...] CXX [arguments...]
#
# The marker of such a command is -DCOHORT_NVCC_TARGETS=<architecture>+<architecture>...
set -euo pipefail

step=$1 nvcc=$2 cxx=$3
shift 3

# CXX may be the installed nvcc_wrapper, which must not call this script again.
export COHORT_UNDER_LAUNCHER=1

targets=
for argument; do
  [[ $argument == -DCOHORT_NVCC_TARGETS=* ]] && targets=${argument#*=}
done
[[ $targets ]] || exec "$@"

chain=()
while [[ ${1:?"Cohort's nvcc launcher did not find the compiler $cxx in the command"} != "$cxx" ]]; do
  chain+=("$1")
  shift
done
shift

nvcc_flags=(-ccbin "$cxx")
for target in ${targets//+/ }; do
  number=${target%-*}
  case $target in
    *-real) nvcc_flags+=("-gencode=arch=compute_$number,code=sm_$number") ;;
    *-virtual) nvcc_flags+=("-gencode=arch=compute_$number,code=compute_$number") ;;
    *) nvcc_flags+=("-gencode=arch=compute_$number,code=[sm_$number,compute_$number]") ;;
  esac
done

# Moves nvcc's own options to nvcc_flags, and leaves the host compiler's in `rest`.
rest=()
relocatable=
while (($#)); do
  case $1 in
    -rdc=true | --relocatable-device-code=true) relocatable=1 && nvcc_flags+=("$1") ;;
    -Xptxas | -Xcudafe | -Xcicc | -Xnvlink | -Xfatbin | -Xcompiler | -gencode | -arch | \
      -maxrregcount | --diag-suppress | --default-stream | --Werror)
      nvcc_flags+=("$1" "$2") && shift
      ;;
    -Xptxas=* | -Xcudafe=* | -Xcicc=* | -Xnvlink=* | -Xfatbin=* | -Xcompiler=* | -gencode=* | \
      -arch=* | -maxrregcount=* | --maxrregcount=* | --diag-suppress=* | --default-stream=* | \
      --Werror=* | -G | -lineinfo | --generate-line-info | -use_fast_math | --use_fast_math | \
      --fmad=* | --ftz=* | --prec-div=* | --prec-sqrt=* | --resource-usage | --keep | \
      --expt-* | --extended-lambda | --Ofast-compile=* | --threads=* | --split-compile=* | \
      -allow-unsupported-compiler | -Wno-deprecated-gpu-targets)
      nvcc_flags+=("$1")
      ;;
    *) rest+=("$1") ;;
  esac
  shift
done
set -- "${rest[@]}"

# The host compiler does the link, so every linker flag keeps its meaning. nvcc only joins
# relocatable device code first.
link() {
  [[ $relocatable ]] || exec "${chain[@]}" "$cxx" "$@"
  local argument inputs=()
  for argument; do
    [[ $argument == [^-]*.[oa] ]] && inputs+=("$argument")
  done
  joined=$(mktemp --suffix=.o)
  trap 'rm -f "$joined"' EXIT
  "$nvcc" "${nvcc_flags[@]}" -Xcompiler=-fPIC --device-link "${inputs[@]}" -o "$joined"
  "${chain[@]}" "$cxx" "$joined" "$@"
}

# nvcc splits a value at its commas and then pastes it into a shell command, so a host flag is
# quoted once for the shell and once for nvcc.
pass_to_host() {
  local word=$1
  if [[ $word == *[^[:alnum:]_=+./:,@-]* ]]; then
    word="'${word//\'/\'\\\'\'}'"
  fi
  word=${word//\\/\\\\}
  word=${word//\"/\\\"}
  nvcc_flags+=(-Xcompiler "${word//,/\\,}")
}

compile() {
  local standard=c++20 object='' quiet=''
  while (($#)); do
    case $1 in
      -o) object=$2 && nvcc_flags+=("$1" "$2") && shift ;;
      -c | -MT | -MF | -include) nvcc_flags+=("$1" "$2") && shift ;;
      --include=*) nvcc_flags+=(-include "${1#*=}") ;;
      -MD | -MMD | -MP) nvcc_flags+=("$1") ;;
      # The check for host calls reads nvcc's warnings, so they are hidden and not turned off.
      -w) quiet=1 && pass_to_host "$1" ;;
      -std=*) standard=c++${1##*+} && pass_to_host "$1" ;;
      -x) shift ;;
      # These would report the code that nvcc generates, not the user's.
      -Wpedantic | -pedantic | -pedantic-errors | -Werror=pedantic | -Wold-style-cast) ;;
      # nvcc's objects cannot take part in link-time optimisation or in C++ modules.
      -flto* | -fmodules-ts | -fmodule-mapper=* | -fdeps-format=* | @*.modmap) ;;
      # Also -D and -I: the host compiler preprocesses both passes, and nvcc misreads their commas.
      *) pass_to_host "$1" ;;
    esac
    shift
  done
  # By default ccache compares preprocessed text, which from nvcc lacks the host-only code.
  export CCACHE_DEPEND=1
  compile_and_check "$object.nvcc" "-std=${standard/2a/20}" --extended-lambda \
    --expt-relaxed-constexpr -x cu "${nvcc_flags[@]}" || { rm -f "$object" && exit 1; }
}

# compile_and_check FOLDER FLAG...: fails too if nvcc's intermediate files, which go in the folder,
# show a kernel that calls a host function.
compile_and_check() {
  local folder=$1 listing status=0
  shift
  # A compiler cache would return the object that was refused, without those files.
  [[ ! -e $folder/refused ]] || chain=()
  rm -rf "$folder" && mkdir -p "$folder" || return
  "${chain[@]}" "$nvcc" "$@" --keep "--keep-dir=$folder" 2>"$folder/messages" || status=$?
  [[ $quiet && $status == 0 ]] ||
    awk -f "${BASH_SOURCE[0]%/*}/nvcc_messages.awk" "$folder/messages" >&2
  for listing in "$folder"/*.gpu; do
    [[ $status == 0 && -e $listing ]] || break
    awk -f "${BASH_SOURCE[0]%/*}/nvcc_host_calls.awk" "$folder/messages" "$listing" >&2 && continue
    touch "$folder/refused"
    return 1
  done
  [[ " $* " == *" --keep "* ]] || rm -rf "$folder"
  return $status
}

case $step in
  compile) compile "$@" ;;
  link) link "$@" ;;
esac
