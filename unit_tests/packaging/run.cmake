# Builds and runs the user's project in this folder, and checks what became of its settings.
#
#   cmake -DMODE=installed|subdirectory|fetched -DGENERATOR=<name> -DSETTINGS=<file> -P run.cmake
cmake_minimum_required(VERSION 3.25)
include("${SETTINGS}")
include("${CMAKE_CURRENT_LIST_DIR}/checks.cmake")

set(work "${test_dir}/packaging/${MODE} with ${GENERATOR}")
set(source "${work}/user source")
set(build "${work}/build")
file(REMOVE_RECURSE "${work}")
file(COPY "${CMAKE_CURRENT_LIST_DIR}/" DESTINATION "${source}")

if(MODE STREQUAL "installed")
  # CPack installs into a prefix of its own, so the unpacked archive is also a moved install.
  run("${CMAKE_CPACK_COMMAND}" --config "${cohort_build}/CPackConfig.cmake" -B "${work}/cpack")
  file(GLOB archive "${work}/cpack/cohort-*.tar.gz")
  file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${work}/unpacked")
  file(REMOVE_RECURSE "${work}/cpack")
  file(GLOB prefix "${work}/unpacked/*")
  file(RENAME "${prefix}" "${work}/moved prefix")
  set(options "-DCMAKE_PREFIX_PATH=${work}/moved prefix" "-DWITH_RTC=${rtc_library}")
elseif(MODE STREQUAL "fetched")
  # A repository of the files as they are now, whether or not they are committed.
  set(repository "${test_dir}/packaging/cohort.git")
  file(REMOVE_RECURSE "${repository}")
  set(git git "--git-dir=${repository}" "--work-tree=${cohort_source}" -C "${cohort_source}")
  run(git init --bare --initial-branch=main "${repository}")
  run(git -C "${cohort_source}" ls-files --cached --others --exclude-standard
    COMMAND ${git} update-index --add --remove --stdin)
  run(${git} -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -m Test)
  set(options "-DCOHORT_URL=file://${repository}" -DBUILD_SHARED_LIBS=ON ${backend_options})
  set(library_type SHARED_LIBRARY)
  set(compiler "${clang}")
  set(kernel_compiler "clang[^ ]*")
  set(flags "")
  set(sanitize 0)
else()
  set(options "-DCOHORT_SOURCE=${cohort_source}" -DBUILD_SHARED_LIBS=${subdirectory_is_shared}
    ${backend_options})
  set(library_type STATIC_LIBRARY)
  if(subdirectory_is_shared)
    set(library_type SHARED_LIBRARY)
  endif()
endif()

run("${CMAKE_COMMAND}" -S "${source}" -B "${build}" -G "${GENERATOR}" ${options}
  "-DCMAKE_CXX_COMPILER=${compiler}" "-DCMAKE_CXX_FLAGS=${flags} -DFROM_CXX_FLAGS=5"
  -DSANITIZE=${sanitize}
  "-DCMAKE_CXX_COMPILER_LAUNCHER=bash\;${source}/record.sh\;${build}/compiler.log")
run("${CMAKE_COMMAND}" --build "${build}" --parallel 2)

set(all_flags "flags: it's a, b\\|1,2\\|3\\|4\\|5")
run("${build}/app/without_cohort")
expect("a target without Cohort keeps the host compiler" "${output}" "compiler: host\n${all_flags}")
run("${build}/app/with_cohort")
expect("linking Cohort picks the compiler and keeps the flags" "${output}"
  "compiler: ${compiler_kind}\n${all_flags}")
expect("the kernel gives the answer" "${output}" "sum: (${answers})\n")

file(READ "${build}/app/with_cohort.map" map)
expect("linker flags with commas arrive" "${map}" "report")
if(library_type STREQUAL "SHARED_LIBRARY")
  expect("the shared library is linked" "${map}" "libcohort\\.so")
else()
  expect("the static library is linked" "${map}" "libcohort\\.a")
endif()
if(sanitize)
  expect("compiler flags with commas arrive" "${map}" "libubsan")
endif()

if(map MATCHES "libcohort_rtc|libnvrtc|libhiprtc|libcuda\\.")
  message(FATAL_ERROR "A program that compiles nothing at run time links ${CMAKE_MATCH_0}.")
endif()
if(rtc_library AND MODE STREQUAL "installed")
  run("${build}/rtc/with_rtc" ${architecture})
  expect("the rtc component reaches its compiler" "${output}" "RTC could not compile")
  file(READ "${build}/rtc/with_rtc.map" map)
  if(map MATCHES "libcuda\\.")
    message(FATAL_ERROR "The rtc component links CUDA's driver library.")
  endif()
endif()

file(READ "${build}/rule.log" log)
expect("the project's launcher runs" "${log}" "kernels\\.cpp")
file(READ "${build}/target.log" log)
expect("a target's launcher runs" "${log}" "with_cohort\\.cpp")
file(READ "${build}/compiler.log" log)
expect("a compiler launcher is given the real compiler" "${log}"
  "(^|\n)[^ ]*${kernel_compiler} [^\n]*kernels\\.cpp")

file(REMOVE "${build}/compiler.log")
run("${CMAKE_COMMAND}" --build "${build}")
if(EXISTS "${build}/compiler.log")
  message(FATAL_ERROR "A build with no change compiled something.")
endif()

file(READ "${source}/app/report.hpp" header)
string(REPLACE "revision = 1" "revision = 2" header "${header}")
file(WRITE "${source}/app/report.hpp" "${header}")
run("${CMAKE_COMMAND}" --build "${build}" --parallel 2)
run("${build}/app/with_cohort")
expect("a changed header is noticed" "${output}" "revision: 2")
