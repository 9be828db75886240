# Checks that porting/, through a link, stands in for a Kokkos source tree. The Serial build also
# checks an install, the OpenMP build Makefile.kokkos, and the CUDA build its nvcc_wrapper. Elsewhere
# the compile commands, or the generated header, show what was chosen.
#
#   cmake -DBACKEND=serial|openmp|cuda -DSETTINGS=<file> -P run.cmake
cmake_minimum_required(VERSION 3.25)
include("${SETTINGS}")
include("${CMAKE_CURRENT_LIST_DIR}/../packaging/checks.cmake")

set(work "${test_dir}/source_tree")
file(REMOVE_RECURSE "${work}")
file(COPY "${CMAKE_CURRENT_LIST_DIR}/" DESTINATION "${work}/app")
file(CREATE_LINK "${cohort_source}/porting" "${work}/app/kokkos" SYMBOLIC)

set(build "${work}/build")
set(configure "${CMAKE_COMMAND}" -S "${work}/app" -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  "-DCMAKE_CXX_COMPILER=${compiler}" -DWAY=subdirectory)

function(expect_flags behaviour pattern)
  file(STRINGS "${build}/compile_commands.json" command REGEX "\"command\".*/app\\.cpp")
  expect("${behaviour}" "${command}" "${pattern}")
endfunction()

function(expect_macro name)
  file(GLOB_RECURSE header "${build}/*/KokkosCore_config.h")
  file(READ "${header}" text)
  expect("${name} is defined" "${text}" "#define ${name}\n")
endfunction()

# Builds the program as `own`, without CMake, from the properties of the build tree's targets.
function(build_by_own_command driver)
  file(READ "${build}/own_options" options)
  file(READ "${build}/own_folders" folders)
  string(REPLACE ";" ";-I" includes "${folders}")
  string(REPLACE ";" ";-L" libraries "${folders}")
  run("${driver}" -std=c++17 "${work}/app/app.cpp" ${includes} ${libraries} -lkokkoscore
    -lkokkoscontainers ${options} -o "${work}/own")
endfunction()

function(install_and_move)
  run("${CMAKE_COMMAND}" --install "${build}" --prefix "${work}/prefix")
  file(RENAME "${work}/prefix" "${work}/moved")
endfunction()
set(package "-DKokkos_DIR=${work}/moved/lib64/cmake/Kokkos")
set(plain_flags "-I${work}/moved/include" "-L${work}/moved/lib" -lkokkoscontainers -lkokkoscore)
list(APPEND configure -DCMAKE_INSTALL_LIBDIR=lib)

function(expect_refusal pattern)
  file(REMOVE_RECURSE "${work}/refused")
  execute_process(COMMAND ${configure} -B "${work}/refused" ${ARGN}
    OUTPUT_QUIET ERROR_VARIABLE errors RESULT_VARIABLE failed)
  string(REGEX REPLACE "[ \n]+" " " errors "${errors}")
  expect("${ARGN} is refused" "${failed} ${errors}" "^1 .*${pattern}")
endfunction()

if(BACKEND STREQUAL "serial")
  run(${configure} -B "${build}" -DKokkos_ENABLE_AGGRESSIVE_VECTORIZATION=ON)
  expect("with no backend named, it is Serial" "${output}" "Kokkos 5.2.2 .SERIAL. .. OpenMP FALSE")
  run("${CMAKE_COMMAND}" --build "${build}")
  run("${build}/app")
  expect("the program runs" "${output}" "Serial: 5050, version 50202, complex aligned to 16")
  build_by_own_command("${compiler}")
  run("${work}/own")
  expect("a command written from the targets builds the program" "${output}" "Serial: 5050")

  install_and_move()
  foreach(request IN ITEMS 4.1 "4.7.01\;EXACT" "4.0...<5" 5.1 5.9)
    run(${configure} -B "${work}/found" -DWAY=found ${package} "-DREQUEST=${request}")
    expect("it answers for ${request}" "${output}" "provided by Cohort.*Kokkos 5.2.2 .SERIAL.")
  endforeach()
  expect("a C++17 project's own compile commands get C++20" "${output}" "Options: [^\n]*-std=gnu..20")
  expect_refusal("version \"6.0\"" -DWAY=found ${package} -DREQUEST=6.0)
  run("${CMAKE_COMMAND}" --build "${work}/found")
  run("${work}/found/app")
  expect("the program runs with the package" "${output}" "Serial: 5050")

  run("${compiler}" "${work}/app/probe.cpp" ${plain_flags} -o "${work}/probe")
  run("${work}/probe" --kokkos-print-configuration)
  expect("a probe links and starts the library" "${output}" "Serial: 1 thread")

  run(${configure} -B "${build}" -DCOHORT_KOKKOS_VERSION=4.7 -DKokkos_ENABLE_COMPLEX_ALIGN=OFF)
  expect("it can report 4.7" "${output}" "Kokkos 4.7.1 .SERIAL.")
  run("${CMAKE_COMMAND}" --build "${build}")
  run("${build}/app")
  expect("the options reach the program" "${output}" "version 40701, complex aligned to 8")

  expect_refusal("Choose 5.2 or 4.7" -DCOHORT_KOKKOS_VERSION=4.6)
  expect_refusal("Kokkos_ENABLE_SYCL is ON, but Cohort has no such" -DKokkos_ENABLE_SYCL=ON)
  expect_refusal("Kokkos_ENABLE_CUDA is ON, but this Cohort has only SERIAL"
    -DKokkos_ENABLE_CUDA=ON -DCOHORT_BACKEND=serial)
elseif(BACKEND STREQUAL "openmp")
  run(${configure} -B "${build}" -DWAY=fetched)
  run(${configure} -B "${build}" -DWAY=fetched -DKokkos_ENABLE_OPENMP=ON -DKokkos_ARCH_ZEN3=ON)
  expect("a changed option is followed" "${output}" "Kokkos 5.2.2 .OPENMP.SERIAL. .ZEN3. OpenMP TRUE")
  expect_macro(KOKKOS_ARCH_AMD_ZEN3)
  expect_flags("the CPU's name becomes a flag" "-march=znver3")

  set(make make -C "${work}/app" "CXX=${compiler}" COHORT_CMAKE_OPTIONS=-DCMAKE_CXX_FLAGS_RELEASE=)
  run(${make})
  run("${work}/app/made")
  expect("Makefile.kokkos builds the program" "${output}" "OpenMP: 5050")
  run(${make})
  expect("a second make does nothing" "${output}" "is up to date")
  execute_process(COMMAND ${make} KOKKOS_DEVICES=Threads ERROR_VARIABLE errors OUTPUT_QUIET)
  expect("a backend that Cohort lacks is refused" "${errors}" "KOKKOS_DEVICES is Threads")
else()
  # Without the link: nvcc's launcher walks the project's folders, and must not meet one twice.
  run(${configure} -B "${build}" -DWAY=fetched
    "-DFETCHCONTENT_SOURCE_DIR_KOKKOS=${cohort_source}/porting"
    -DKokkos_ENABLE_CUDA=ON -DKokkos_ARCH_AMPERE86=ON
    -DKokkos_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE=ON -DCOHORT_ENABLE_RTC=OFF
    "-DCMAKE_CXX_COMPILER=${work}/app/kokkos/bin/nvcc_wrapper")
  expect("the host is Serial unless asked" "${output}" ".CUDA.SERIAL. .AMPERE86. OpenMP FALSE")
  expect_flags("the GPU's name reaches nvcc" "-DCOHORT_NVCC_TARGETS=86 ")
  expect_macro(KOKKOS_ARCH_AMPERE86)
  expect_flags("device code is relocatable" "-rdc=true")

  run("${CMAKE_COMMAND}" --build "${build}" --target cohort)
  build_by_own_command("${work}/app/kokkos/bin/nvcc_wrapper")
  file(STRINGS "${work}/own" device_code REGEX "sm_86" LIMIT_COUNT 1)
  expect("the source tree's nvcc_wrapper compiles for the GPU" "${device_code}" "sm_86")
  install_and_move()
  set(wrapper "${work}/moved/bin/nvcc_wrapper")
  run("${wrapper}" -std=c++17 -expt-extended-lambda "${work}/app/app.cpp" ${plain_flags}
    -o "${work}/plain")
  file(STRINGS "${work}/plain" device_code REGEX "sm_86" LIMIT_COUNT 1)
  expect("nvcc_wrapper compiles for the GPU" "${device_code}" "sm_86")
  set(build "${work}/found")
  run(${configure} -B "${build}" -DWAY=found ${package} "-DCMAKE_CXX_COMPILER=${wrapper}")
  expect_flags("an install keeps relocatable device code" "-rdc=true")

  expect_refusal("SharedSpace" -DKokkos_ENABLE_CUDA=ON -DKokkos_ENABLE_CUDA_UVM=ON)
  expect_refusal("capability 7.0.*architecture 60" -DKokkos_ENABLE_CUDA=ON -DKokkos_ARCH_PASCAL60=ON)
  expect_refusal("capability 7.0.*architecture 52-real"
    -DKokkos_ENABLE_CUDA=ON -DCMAKE_CUDA_ARCHITECTURES=52-real)
endif()
