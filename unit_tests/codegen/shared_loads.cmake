# Fails if a kernel reaches level 0 scratch by generic loads or stores, which are slower.
#
#   cmake -DNVCC=... -DINCLUDE=... -P shared_loads.cmake
unset(ENV{NVCC_APPEND_FLAGS})  # The code must be optimised as a program's is.
execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND "${NVCC}" -x cu -std=c++20 --extended-lambda --expt-relaxed-constexpr -arch=sm_90 -ptx
    "-I${INCLUDE}" "${CMAKE_CURRENT_LIST_DIR}/shared_loads.cpp" -o shared_loads.ptx)

file(STRINGS shared_loads.ptx shared REGEX "ld[.]shared[.][fb]64")
file(STRINGS shared_loads.ptx generic REGEX "(ld|st)[.][fb]64")
if(NOT shared OR generic)
  message(FATAL_ERROR "Scratch is not known to be shared memory: ${generic}")
endif()
