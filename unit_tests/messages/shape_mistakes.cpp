// Each misuse of a TeamShape ends in one message, and no other error.
// backends: emulated
#include <cohort/cohort.hpp>

#include <functional>

using namespace cohort;
using Policy = TeamPolicy<TeamShape<3, 16>>;

// error: a TeamShape has one or more extents, each at least 1
TeamShape<4, 0> empty;
// error: the LaunchBounds allow fewer threads than the TeamShape has items
TeamPolicy<TeamShape<64>, LaunchBounds<32>> bounded;

void policies() {
  // error: a TeamShape gives the team's size, so write
  const Policy sized(9, 48);
  // error: a TeamPolicy with a TeamShape and one without do not convert
  const TeamPolicy<> plain = Policy(9);
  // error: over teams, the functor needs
  parallel_for(Policy(9), COHORT_LAMBDA(const TeamPolicy<TeamShape<48>>::member_type&){});
}

void without_a_shape(const TeamPolicy<>::member_type& team) {
  // error: only a team of a fixed shape has items
  auto x = per_item<int>(team);
  for_items(team, [&](auto item) { x(item) = 0; });
}

void inside_a_team(const Policy::member_type& team) {
  const auto x = per_item<int>(team);
  // error: must divide the number of items
  item_scan(groups<32>(team), x, std::plus<>());
  // error: takes a power of two up to 32
  item_shuffle(groups<3>(team), x, 0);
  // error: item_ballot has 32 bits
  item_ballot(team, x);
  // error: take a function of two values that returns one
  item_reduce(team, x, [](int&, int) {});
  // error: in for_items, the lambda takes one argument
  for_items(team, [](int, int) {});
}
