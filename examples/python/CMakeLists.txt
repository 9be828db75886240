# A project of its own, which Cohort's tests also include.
cmake_minimum_required(VERSION 3.25)
project(softmax LANGUAGES CXX)

if(NOT TARGET cohort::cohort)
  find_package(cohort REQUIRED)
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(dlpack CONFIG REQUIRED)

pybind11_add_module(softmax NO_EXTRAS softmax.cpp)
target_link_libraries(softmax PRIVATE cohort::cohort dlpack::dlpack)
