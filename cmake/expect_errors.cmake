# Builds a target that must fail with the static_asserts that its source lists, and nothing else.
#
#   cmake -DBUILD=<folder> -DTARGET=<name> -DSOURCE=<file> -P expect_errors.cmake
cmake_minimum_required(VERSION 3.25)

execute_process(COMMAND "${CMAKE_COMMAND}" -E env LC_ALL=C
    "${CMAKE_COMMAND}" --build "${BUILD}" --target "${TARGET}"
  OUTPUT_VARIABLE output ERROR_VARIABLE output)

function(fail reason)
  message(NOTICE "${output}")
  message(FATAL_ERROR "${reason}")
endfunction()

# Semicolons and brackets would upset CMake's lists.
file(READ "${SOURCE}" source)
string(REGEX REPLACE "[][;]" "," source "${source}")
string(REGEX REPLACE "[][;]" "," plain "${output}")
string(REGEX MATCHALL "// error: [^\n]+" expected "${source}")
string(REGEX MATCHALL ": error: [^\n]+" errors "${plain}")

if(NOT expected)
  fail("${SOURCE} has no line that starts with '// error: '.")
endif()

# Each expectation uses up one error.
foreach(text IN LISTS expected)
  string(REPLACE "// error: " "" text "${text}")
  set(index 0)
  foreach(error IN LISTS errors ITEMS none)
    string(FIND "${error}" "${text}" position)
    if(error STREQUAL "none")
      fail("No error says: ${text}")
    elseif(position GREATER_EQUAL 0)
      list(REMOVE_AT errors ${index})
      break()
    endif()
    math(EXPR index "${index} + 1")
  endforeach()
endforeach()

if(errors)
  fail("There are more errors than ${SOURCE} lists${errors}")
endif()
