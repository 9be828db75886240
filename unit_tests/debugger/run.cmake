# Stops views.cpp's program in gdb, and checks the answers that the source lists.
#
#   cmake -DGDB=<file> -DSCRIPT=<cohort_gdb.py> -DPROGRAM=<file> -P run.cmake
cmake_minimum_required(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/../packaging/checks.cmake")

# Brackets would upset CMake's lists.
file(READ "${CMAKE_CURRENT_LIST_DIR}/views.cpp" source)
string(REGEX REPLACE "[][]" "|" source "${source}")
string(REGEX MATCHALL "  // gdb: [^\n]+" checks "${source}")
list(TRANSFORM checks REPLACE "  // gdb: (.*) => .*" "--eval-command=\\1" OUTPUT_VARIABLE commands)
list(TRANSFORM checks REPLACE ".* => " "" OUTPUT_VARIABLE answers)

run("${GDB}" --batch --nx "--command=${SCRIPT}" -ex run -ex "frame function main" ${commands}
  -ex kill "${PROGRAM}")
string(REGEX REPLACE "[][]" "|" output "${output}")
expect("there are checks" "${answers}" View)
foreach(answer IN LISTS answers)
  string(FIND "${output}" "${answer}" position)
  if(position LESS 0)
    message(FATAL_ERROR "gdb did not say '${answer}' in:\n${output}")
  endif()
endforeach()
