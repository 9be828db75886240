// Lets functions that pybind11 binds take and return Views, with no copy: see docs/python.md.
#pragma once

#include <pybind11/pybind11.h>

#include <cohort/python/from_python.hpp>
#include <cohort/python/to_python.hpp>

template <class DataType, class... Properties>
struct pybind11::detail::type_caster<cohort::View<DataType, Properties...>> {
  using View = cohort::View<DataType, Properties...>;
  PYBIND11_TYPE_CASTER(View, const_name("cohort.View"));

  /// pybind11 first tries every overload without `convert`, so only then is a mismatch an error.
  bool load(handle source, bool convert) {
    if (!cohort::detail::dlpack::Argument::is_array(source.ptr())) return false;
    try {
      value = argument_.view_of<View>(source.ptr());
      return true;
    } catch (const cohort::Error& error) {
      if (convert) throw type_error(error.what());
      return false;
    }
  }

  static handle cast(const View& view, return_value_policy policy, handle parent) {
    const bool is_internal = policy == return_value_policy::reference_internal;
    PyObject* const object = cohort::detail::dlpack::to_python(
        view, is_internal || policy == return_value_policy::reference,
        is_internal ? parent.ptr() : nullptr);
    if (object == nullptr) throw error_already_set();
    return object;
  }

 private:
  cohort::detail::dlpack::Argument argument_;
};
