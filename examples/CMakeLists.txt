# Each example is a program that checks its own answer, and so also a test.

set(patterns *.cpp)
if(COHORT_ENABLE_CUDA OR COHORT_ENABLE_HIP)
  list(APPEND patterns native/*.cpp)
endif()
cohort_test_files(sources ${patterns})

foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  cohort_add_program(example_${name} ${source})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  cohort_add_device_runs(example.${name} COMMAND example_${name})
endforeach()
