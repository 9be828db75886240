# Prints nvcc's messages, with one line in place of all that it says about a plain lambda that is
# launched on a GPU. Installed with Cohort.
#
#   awk -f nvcc_messages.awk NVCC_MESSAGES
#
# A message is a line that starts in the first column, and the indented or empty lines after it.

/^[^ \t]/ { is_replaced = 0 }

/: error: The closure type for a lambda .* __global__ function template instantiation/ &&
match($0, /", defined at .*:[0-9]+\) cannot be used/) {
  place = substr($0, RSTART, RLENGTH)
  sub(/^", defined at /, "", place)
  sub(/\) cannot be used$/, "", place)
  if (!(place in reported)) {
    printf "%s: error: cohort: a GPU kernel is a plain lambda. Begin it with COHORT_LAMBDA (or " \
      "KOKKOS_LAMBDA) in place of [=] or [&].\n", place
  }
  reported[place]
  is_replaced = has_replaced = 1
}

# nvcc's count would include those that were replaced.
has_replaced && /^[0-9]+ errors? detected in the compilation of / { next }

!is_replaced
