# A user's project, written in the ways that make it hard to reach a GPU compiler.
# run.cmake builds it against an installed Cohort, the sources, or a git repository of them.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)  # Cohort raises this.
add_compile_options(-Wall -Wextra -Wpedantic -Werror)

# Only this subdirectory asks for Cohort.
add_subdirectory(library)
add_subdirectory(app)
if(WITH_RTC)
  add_subdirectory(rtc)
endif()

# Set after Cohort was found, and must still run.
set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE
  "bash \"${CMAKE_SOURCE_DIR}/record.sh\" \"${CMAKE_BINARY_DIR}/rule.log\"")
