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

cohort_test_files(sources mpi/heat.cpp)
if(sources)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()
if(sources AND MPI_FOUND)
  cohort_add_program(example_heat ${sources})
  set_target_properties(example_heat PROPERTIES OUTPUT_NAME heat)
  target_link_libraries(example_heat PRIVATE MPI::MPI_CXX)

  # Without a GPU, any MPI can take a View's memory.
  if(NOT COHORT_ENABLE_GPU)
    set(direct --gpu-aware)
  endif()
  cohort_add_run(example.heat COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/mpi/compare.sh"
    "${MPIEXEC_EXECUTABLE}" $<TARGET_FILE:example_heat> ${direct})
endif()
