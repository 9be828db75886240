// The detection idiom of the Library Fundamentals TS, under Kokkos's name.
#pragma once

#include <experimental/type_traits>

namespace Kokkos {

using std::experimental::detected_or_t, std::experimental::detected_t, std::experimental::nonesuch;
using std::experimental::is_detected, std::experimental::is_detected_v;
using std::experimental::is_detected_convertible, std::experimental::is_detected_convertible_v;
using std::experimental::is_detected_exact, std::experimental::is_detected_exact_v;

}  // namespace Kokkos
