# Builds the example module, and bindings.cpp for each binding library that is installed.
add_subdirectory(../../examples/python example)
cohort_warnings(softmax)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(dlpack CONFIG REQUIRED)
find_package(pybind11 CONFIG REQUIRED)
find_package(nanobind CONFIG)

pybind11_add_module(with_pybind11 NO_EXTRAS bindings.cpp)
set(libraries pybind11)
if(nanobind_FOUND)
  nanobind_add_module(with_nanobind NOMINSIZE NB_SUPPRESS_WARNINGS bindings.cpp)
  target_compile_definitions(with_nanobind PRIVATE WITH_NANOBIND)
  if(EXISTS "${nanobind_ROOT}/include/dlpack")  # So that two versions of DLPack are tested.
    target_include_directories(with_nanobind SYSTEM BEFORE PRIVATE "${nanobind_ROOT}/include")
  endif()
  list(APPEND libraries nanobind)
endif()

foreach(library IN LISTS libraries)
  target_link_libraries(with_${library} PRIVATE cohort::cohort dlpack::dlpack)
  target_compile_options(with_${library} PRIVATE -O0)
  cohort_warnings(with_${library})
  cohort_add_run(python.${library}
    COMMAND Python::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/views_test.py"
    ENVIRONMENT COHORT_TEST_MODULE=with_${library}
      "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}:${CMAKE_CURRENT_BINARY_DIR}/example")
endforeach()
