# Fails unless each kernel's machine code waits, then reads the clock, and only then loads.
#
#   cmake -DNVCC=... -DNVDISASM=... -DINCLUDE=... -P early_start.cmake
unset(ENV{NVCC_APPEND_FLAGS})  # The code must be optimised as a program's is.
execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND "${NVCC}" -x cu -std=c++20 --extended-lambda --expt-relaxed-constexpr -arch=sm_90 -cubin
    "-I${INCLUDE}" "${CMAKE_CURRENT_LIST_DIR}/early_start.cpp" -o early_start.cubin)
execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND "${NVDISASM}" early_start.cubin OUTPUT_VARIABLE listing)

string(REGEX MATCHALL "\n[.]text[.]_Z13cohort_kernel|ACQBULK|SR_CLOCKLO|LDG" events
  "${listing}")
string(REGEX REPLACE "\n[.]text[A-Za-z0-9_.]*" "kernel" events "${events}")
string(REGEX REPLACE "kernel;ACQBULK;SR_CLOCKLO(;LDG)+;?" "" rest "${events}")
if(events STREQUAL "" OR NOT rest STREQUAL "")
  message(FATAL_ERROR "A kernel may load before earlier kernels have ended: ${events}")
endif()
