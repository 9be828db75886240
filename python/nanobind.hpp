// Lets functions that nanobind binds take and return Views, with no copy: see docs/python.md.
#pragma once

#include <nanobind/nanobind.h>

#include <cohort/python/from_python.hpp>
#include <cohort/python/to_python.hpp>

template <class DataType, class... Properties>
struct nanobind::detail::type_caster<cohort::View<DataType, Properties...>> {
  using Value = cohort::View<DataType, Properties...>;
  static constexpr auto Name = const_name("cohort.View");
  template <class T>
  using Cast = movable_cast_t<T>;

  /// nanobind first tries every overload without `convert`, so only then is a mismatch an error.
  /// This call may not throw, so the error waits until the View is asked for.
  bool from_python(handle source, std::uint8_t flags, cleanup_list* /*cleanup*/) noexcept {
    if (!cohort::detail::dlpack::Argument::is_array(source.ptr())) return false;
    mismatch_.clear();
    try {
      value = argument_.view_of<Value>(source.ptr());
      return true;
    } catch (const cohort::Error& error) {
      mismatch_ = error.what();
      return (flags & static_cast<std::uint8_t>(cast_flags::convert)) != 0;
    }
  }

  static handle from_cpp(const Value& view, rv_policy policy, cleanup_list* cleanup) noexcept {
    const bool is_internal = policy == rv_policy::reference_internal && cleanup != nullptr;
    return cohort::detail::dlpack::to_python(view, is_internal || policy == rv_policy::reference,
                                             is_internal ? cleanup->self() : nullptr);
  }

  template <class T>
  bool can_cast() const noexcept {
    return mismatch_.empty();
  }
  explicit operator Value*() { return &checked(); }
  explicit operator Value&() { return checked(); }
  explicit operator Value&&() { return std::move(checked()); }

  Value value;

 private:
  Value& checked() {
    if (!mismatch_.empty()) throw type_error(mismatch_.c_str());
    return value;
  }

  cohort::detail::dlpack::Argument argument_;
  std::string mismatch_;
};
