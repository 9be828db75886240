# report.cpp is shared by a target that links Cohort and one that does not.
add_executable(with_cohort with_cohort.cpp report.cpp)
target_link_libraries(with_cohort PRIVATE kernels)
add_executable(without_cohort without_cohort.cpp report.cpp)

foreach(target IN ITEMS with_cohort without_cohort)
  target_compile_definitions(${target} PRIVATE [[TEXT="it's a, b"]] PAIR=1,2)
  target_compile_options(${target} PRIVATE -Wp,-DFIRST=3,-DSECOND=4)
  target_link_options(${target} PRIVATE "-Wl,-Map,${CMAKE_CURRENT_BINARY_DIR}/${target}.map")
  if(SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=shift,bounds)
    target_link_options(${target} PRIVATE -fsanitize=shift,bounds)
  endif()
endforeach()

# A target's launcher hides the global one.
set_property(TARGET with_cohort PROPERTY RULE_LAUNCH_COMPILE
  "bash \"${CMAKE_SOURCE_DIR}/record.sh\" \"${CMAKE_BINARY_DIR}/target.log\"")
