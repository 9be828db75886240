// Random numbers under Kokkos's names.
#pragma once

#include <Kokkos_Core.hpp>
#include <cohort/algorithms/random.hpp>

namespace Kokkos {

using cohort::fill_random;

/// A template of its own, since one can be specialised only in the namespace that declares it.
template <class Generator, class T>
struct rand : cohort::detail::UniformNumbers<Generator, T> {};

}  // namespace Kokkos

template <class Generator, class T>
  requires(!cohort::detail::is_number<T>)
struct cohort::rand<Generator, T> : Kokkos::rand<Generator, T> {};
