// What team_size_recommended has told the program. It may have sized buffers or a league by those
// answers, so AUTO keeps to them.
#pragma once

namespace cohort::detail {

/// The answers that were given for one type of functor.
struct Recommendations {
  /// 0 if the program never asked.
  int smallest = 0;
  /// Those that are powers of two, as bits.
  unsigned powers_of_two = 0;

  bool operator==(const Recommendations&) const = default;
};

// `functor` is the type's name, which is the same in every shared object. Without RTTI it is null,
// and all functors count as one.

void add_recommendation(const char* functor, int team_size);
Recommendations recommendations_for(const char* functor);

}  // namespace cohort::detail
