# Fails on an include that goes against the layers, and on a source folder with too many files.
# Its arguments are the library's sources, relative to the root.

BEGIN {
  most_files = 25

  # What each layer may include, beside itself. A vendor layer is chosen by a macro.
  core = "config.hpp|core/"
  api = core "|backends/api.hpp|cohort.hpp"
  may["core"] = core
  may["backends/host"] = core
  may["backends/serial"] = may["backends/openmp"] = core "|backends/host/"
  may["backends/gpu"] = core "|COHORT_VENDOR_"
  may["backends/cuda"] = may["backends/emulated"] = core "|backends/gpu/"
  may["backends/hip"] = core "|backends/(gpu|cuda)/"  # On NVIDIA, HIP is CUDA.
  may["backends/services"] = api "|backends/(host|gpu)/|COHORT_VENDOR_"
  may["algorithms"] = may["containers"] = api "|backends/services/"
  may["backends/api.hpp"] = core "|backends/(serial|openmp)/|COHORT_VENDOR_"
  may["python"] = api
  may["porting"] = api "|backends/services/|algorithms/|containers/"

  for (i = 1; i < ARGC; i++) {
    folder = ARGV[i]
    sub(/\/[^\/]*$/, "", folder)
    if (++files[folder] == most_files + 1) report(folder, "has more than " most_files " files")
  }
}

function report(where, what) {
  printf "%s: %s\n", where, what
  found = 1
}

FNR == 1 {
  match(FILENAME, /^(backends\/)?[^\/]+/)
  layer = substr(FILENAME, 1, RLENGTH)
  if (!(layer in may)) report(FILENAME, "is in no layer that .ci/layout.awk knows")
}

{ sub(/\/\/.*/, "") }

/^[ \t]*#[ \t]*include/ && layer in may {
  path = $0
  sub(/^[^e]*e[ \t]*/, "", path)
  if (path ~ /[.][.]\//) {
    report(FILENAME ":" FNR, "write this include as <cohort/...>: " path)
  } else if (sub(/^[<"]cohort\//, "", path) || path ~ /^COHORT_/) {
    sub(/[>"].*/, "", path)
    if (path !~ "^(" layer "/|" may[layer] ")") {
      report(FILENAME ":" FNR, layer " may not include " path)
    }
  }
}

# backends/api.hpp makes a backend's names visible without an include of their own.
layer ~ /^(core|algorithms|containers|porting)$/ &&
/vendor::|COHORT_VENDOR_|(stream_of|with_temporary|thread_pool)\(/ {
  report(FILENAME ":" FNR, layer " may not call a backend directly: " $0)
}

END { exit found }
