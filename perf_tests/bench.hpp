// What the benchmark cases share: registration, inputs, timing and checksums.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace bench {

using Vector = Kokkos::View<double*>;
using Matrix = Kokkos::View<double**, Kokkos::LayoutRight>;
using Tensor = Kokkos::View<double***, Kokkos::LayoutRight>;
using TeamPolicy = Kokkos::TeamPolicy<>;
using Member = TeamPolicy::member_type;

using Size = std::vector<int>;

struct Result {
  double seconds;   // of one call
  double checksum;  // must not depend on how many calls were timed
};

using Run = std::function<Result(const Size&)>;

/// Registers `run` at each size, as `name/table/SIZE` or `name/untuned/SIZE`. The untuned sizes
/// check that a gain is general, so never tune the library to them. A case named `name.way` does
/// the job of `name` in another way, and compare.py sets the two side by side.
struct Case {
  Case(const std::string& name, const Run& run, const std::vector<Size>& table,
       const std::vector<Size>& untuned);
};

/// The leading extent of a large input. A host takes an eighth of it.
constexpr int large(int extent) {
  using Space = Kokkos::DefaultExecutionSpace;
  return Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible ? extent / 8 : extent;
}

/// Its team size is AUTO, unless the program was given --team_size.
TeamPolicy team_policy(int league, int vector_length = 1);

/// Wall-clock seconds a call: the median of several batches, each of which ends in a fence.
double time_calls(const std::function<void()>& call);

/// Fills `data`, on the device, with values in [0.5, 1.5) that depend on `label` and position only.
void fill_random(double* data, std::size_t count, const std::string& label);

/// A sum weighted by position, so that a misplaced value shows too.
double checksum(const double* data, std::size_t count);

template <class View, class... Extents>
View random_view(const std::string& label, Extents... extents) {
  View view(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), extents...);
  fill_random(view.data(), view.size(), label);
  return view;
}

template <class View>
double checksum(const View& view) {
  return checksum(view.data(), view.size());
}

}  // namespace bench
