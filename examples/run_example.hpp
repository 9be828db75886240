// The main function of every example.
#pragma once

#include <cohort/cohort.hpp>

#include <exception>
#include <iostream>

/// `run` returns whether its answer was right.
inline int run_example(int argc, char** argv, bool (*run)()) {
  try {
    const cohort::ScopeGuard guard(argc, argv);
    const bool right = run();
    std::cout << (right ? "The answer is right.\n" : "The answer is WRONG.\n");
    return right ? 0 : 1;
  } catch (const cohort::NoDeviceError& error) {
    std::cerr << error.what() << '\n';
    return 77;  // Test runners take this as skipped.
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
