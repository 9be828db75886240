# Installs Cohort, moves it, and builds a program with the manual's line for pkg-config.
#
#   cmake -DPKG_CONFIG=<file> -DSETTINGS=<file> -P pkg_config.cmake
cmake_minimum_required(VERSION 3.25)
include("${SETTINGS}")
include("${CMAKE_CURRENT_LIST_DIR}/checks.cmake")

set(work "${test_dir}/packaging/pkg_config")
set(prefix "${work}/moved prefix")
file(REMOVE_RECURSE "${work}")
run("${CMAKE_COMMAND}" --install "${cohort_build}" --prefix "${work}/first")
file(RENAME "${work}/first" "${prefix}")
if(NOT EXISTS "${prefix}/${data_dir}/cohort/cohort_gdb.py")
  message(FATAL_ERROR "The script for gdb is not installed.")
endif()

set(ENV{PKG_CONFIG_PATH} "${prefix}/${library_dir}/pkgconfig")
foreach(question IN ITEMS variable=compiler cflags libs)
  run("${PKG_CONFIG}" --${question} cohort)
  string(REGEX REPLACE ".*=" "" name ${question})
  separate_arguments(given_${name} UNIX_COMMAND "${output}")
endforeach()

# The library may have been built with a sanitizer.
if(compiler_kind STREQUAL "host")
  separate_arguments(own_flags UNIX_COMMAND "${flags}")
endif()
file(WRITE "${work}/app.cpp"
  "#include \"${CMAKE_CURRENT_LIST_DIR}/library/kernels.cpp\"\nint main() { print_sum(); }\n")
run(${given_compiler} ${own_flags} ${given_cflags} "${work}/app.cpp" ${given_libs} -o "${work}/app")
set(ENV{LD_LIBRARY_PATH} "${prefix}/${library_dir}:$ENV{LD_LIBRARY_PATH}")
run("${work}/app")
expect("the kernel gives the answer" "${output}" "sum: (${answers})\n")
