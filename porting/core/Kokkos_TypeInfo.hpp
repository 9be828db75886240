// A type's name, at compile time.
#pragma once

#include <Kokkos_Macros.hpp>
#include <cohort/core/base/type_name.hpp>

#define KOKKOS_ENABLE_IMPL_TYPEINFO

namespace Kokkos::Impl {

template <class T>
struct TypeInfo {
  static constexpr std::string_view name() noexcept {
    return cohort::detail::type_in(cohort::detail::signature_with<T>());
  }
};

}  // namespace Kokkos::Impl
