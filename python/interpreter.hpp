// Cohort inside a Python process: starting it, waiting for it, and holding Python's objects.
#pragma once

#include <Python.h>

#include <cohort/cohort.hpp>

#include <cstdio>
#include <memory>

namespace cohort::python {

/// Call it first in a module's definition. Unless Cohort is running already, it starts it, and
/// finalizes it when the interpreter has ended. Throws what cohort::initialize throws.
inline void initialize(const InitializationSettings& settings = {}) {
  if (is_initialized()) return;
  cohort::initialize(settings);
  Py_AtExit([] {
    try {
      if (is_initialized()) finalize();
    } catch (const Error& error) {
      std::fprintf(stderr, "%s\n", error.what());
    }
  });
}

}  // namespace cohort::python

namespace cohort::detail::dlpack {

struct DropReference {
  void operator()(PyObject* object) const { Py_DecRef(object); }
};
using Object = std::unique_ptr<PyObject, DropReference>;

/// Waits for the whole device, and so for other libraries' streams too. The caller holds the GIL,
/// which other threads get meanwhile. Returns the message of a kernel's failure, or nothing.
inline std::string wait_without_gil() {
  std::string failure;
  PyThreadState* const thread = PyEval_SaveThread();
  try {
    fence_unreported();
  } catch (const std::exception& error) {
    failure = error.what();
  }
  PyEval_RestoreThread(thread);
  return failure;
}

/// The same, for a caller that cannot raise an exception.
inline void wait_or_warn() {
  const std::string failure = wait_without_gil();
  if (!failure.empty()) std::fprintf(stderr, "%s\n", failure.c_str());
}

/// Clears Python's pending exception, and returns its text.
inline std::string take_error_text() {
  PyObject *type = nullptr, *value = nullptr, *traceback = nullptr;
  PyErr_Fetch(&type, &value, &traceback);
  const Object parts[] = {Object(type), Object(value), Object(traceback)};
  const Object text(value != nullptr ? PyObject_Str(value) : nullptr);
  const char* const characters = text ? PyUnicode_AsUTF8AndSize(text.get(), nullptr) : nullptr;
  PyErr_Clear();
  return characters != nullptr ? characters : "no reason given";
}

}  // namespace cohort::detail::dlpack
