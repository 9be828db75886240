#!/usr/bin/env bash
# Runs the heat example on 1, 2 and 4 ranks of this machine, and fails unless the results agree.
#
#   compare.sh MPIRUN PROGRAM [--gpu-aware]      the flag adds a run that passes it on
set -euo pipefail
mpirun=$1
program=$2

# For Open MPI: no other host and no network, more ranks than cores, and root, as in a container.
export OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

first=
check() {
  local output status=0
  output=$("$mpirun" -n "$1" "$program" --cohort-num-threads=2 "${@:2}") || status=$?
  echo "$output"
  ((status == 0)) || exit "$status"
  first=${first:-${output#*$'\n'}}
  if [[ $output != "ranks: $1"$'\n'"$first" ]]; then
    echo "Expected $1 ranks, and the result of one: $first" >&2
    exit 1
  fi
}

for ranks in 1 2 4; do check "$ranks"; done
if (($# > 2)); then check 4 "$3"; fi
