# The version of Kokkos that Cohort reports. The names that it provides are the same for both.

set(COHORT_KOKKOS_VERSION 5.2 CACHE STRING "The version of Kokkos to report: 5.2 or 4.7")
string(STRIP "${COHORT_KOKKOS_VERSION}" cohort_kokkos_version)
if(cohort_kokkos_version MATCHES "^5(\\.2(\\.[0-9]+)?)?$")
  set(cohort_kokkos_version 5.2.2)
elseif(cohort_kokkos_version MATCHES "^4(\\.7(\\.[0-9]+)?)?$")
  set(cohort_kokkos_version 4.7.1)
else()
  message(FATAL_ERROR "COHORT_KOKKOS_VERSION is '${COHORT_KOKKOS_VERSION}'. Choose 5.2 or 4.7.")
endif()
