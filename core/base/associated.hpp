// Lets argument-dependent lookup find what a program adds to namespace Kokkos, such as a View's
// operator<<, although the types are in namespace cohort.
#pragma once

namespace Kokkos {

/// An empty base. Each class has its own, so that it never needs an address apart from a member's.
template <class Self>
struct CohortAssociated {};

}  // namespace Kokkos
