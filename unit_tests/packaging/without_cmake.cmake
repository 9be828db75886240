# For run.cmake: builds a program against the moved install, with the manual's line for pkg-config.

set(prefix "${work}/moved prefix")
if(NOT EXISTS "${prefix}/${data_dir}/cohort/cohort_gdb.py")
  message(FATAL_ERROR "The script for gdb is not installed.")
endif()

find_program(pkg_config pkg-config REQUIRED)
set(ENV{PKG_CONFIG_PATH} "${prefix}/${library_dir}/pkgconfig")
foreach(question IN ITEMS variable=compiler cflags libs)
  run("${pkg_config}" --${question} cohort)
  string(REGEX REPLACE ".*=" "" name ${question})
  separate_arguments(given_${name} UNIX_COMMAND "${output}")
endforeach()

# The library may have been built with a sanitizer.
separate_arguments(own_flags UNIX_COMMAND "${flags}")
if(compiler_kind STREQUAL "gpu")
  set(own_flags "")
endif()
file(WRITE "${work}/main.cpp" "#include \"user source/library/kernels.cpp\"\nint main() { print_sum(); }\n")
run(${given_compiler} ${own_flags} ${given_cflags} "${work}/main.cpp" ${given_libs} -o "${work}/plain")
run("${CMAKE_COMMAND}" -E env --modify "LD_LIBRARY_PATH=path_list_prepend:${prefix}/${library_dir}"
  "${work}/plain")
expect("a program built with pkg-config's flags runs" "${output}" "sum: (${answers})\n")
