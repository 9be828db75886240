# Fails if a kernel reaches a call to a host function. Installed with Cohort.
#
#   awk -f nvcc_host_calls.awk NVCC_MESSAGES LISTING.gpu
#
# nvcc compiles such a call as unreachable code, and at most warns. Its warning cannot be made an
# error, since it is also given for host-and-device functions that only the host runs. The listing
# is the device code as C, in which a host function is called but never declared.

FILENAME == ARGV[1] {
  if (match($0, /\([0-9]+\): warning #2001[14]-D/)) {
    warned[substr($0, 1, RSTART - 1), substr($0, RSTART + 1) + 0]
    if (split($0, quoted, "\"") > 1) named_in_warning[quoted[2]]
  }
  next
}

/^#/ {
  if ($2 ~ /^[0-9]+$/) line = $2
  if (match($0, /".*"/)) file = substr($0, RSTART + 1, RLENGTH - 2)
  next
}

{
  gsub(/"([^"\\]|\\.)*"|'([^'\\]|\\.)'/, "")
  declares = depth == 0 && /__global__|___device__\(/
  is_kernel = /__global__/
  throws = /__throw_setup/
  gsub(/if \(0\)/, " @never ")
  gsub(/if \(1\)/, " @always ")
  gsub(/[{}]/, " & ")
  gsub(/\(/, "( ")
  count = split($0, words, /[^A-Za-z0-9_@{}(]+/)
  for (i = 1; i <= count; i++) if (words[i] != "") read_word(words[i])
  if (depth > 0 && (file, line) in warned) has_warning[caller]
}

function read_word(word, name) {
  if (word == "{") {
    opened_by[++depth] = previous
    if (!dead_depth && previous == "@never") dead_depth = depth
  } else if (word == "}") {
    if (dead_depth == depth) dead_depth = 0
    if (opened_by[depth--] == "@always") word = "@taken"
  } else if (word == "else") {
    if (previous == "@taken") word = "@never"
  } else if (word ~ /.\($/) {
    name = substr(word, 1, length(word) - 1)
    if (depth > 0) {
      if (!dead_depth && !throws) note_call(name)
    } else if (declares && name !~ /^(__|visibility$)/) {
      declared[caller = name]
      declares = 0
      if (is_kernel) reach(name)
    }
  }
  previous = word
}

function note_call(callee) {
  if ((caller, callee) in place) return
  place[caller, callee] = file ":" line
  callees[caller] = callees[caller] " " callee
}

function reach(name) {
  if (name in reached) return
  reached[name]
  queue[++queued] = name
}

# Cohort's own calls give no warning (COHORT_ANY_CALLEE). Any other call without one is excused by
# the program, or is the failure path of a constexpr function. C names may be the compiler's own.
function is_mistake(from, callee) {
  if (callee !~ /^_Z/) return callee in named_in_warning
  return from in has_warning || from ~ /^_ZZ*NK?6cohort/
}

function readable(name, command) {
  command = "c++filt " name
  command | getline name
  close(command)
  return name
}

END {
  for (head = 1; head <= queued; head++) {
    from = queue[head]
    count = split(callees[from], names, " ")
    for (i = 1; i <= count; i++) {
      callee = names[i]
      if (callee in declared) {
        reach(callee)
      } else if (is_mistake(from, callee) && !(callee in reported)) {
        reported[callee]
        failed = 1
        printf "%s: error: cohort: a GPU kernel calls the host function '%s'. Mark it " \
          "COHORT_FUNCTION (or KOKKOS_FUNCTION), or put the call in COHORT_IF_ON_HOST.\n",
          place[from, callee], readable(callee)
      }
    }
  }
  exit failed
}
