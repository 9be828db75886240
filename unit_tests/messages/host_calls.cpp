// Only the calls that a GPU would make are refused.
// backends: cuda
// error: calls the host function 'from_lambda(int)'
// error: calls the host function 'from_template(int)'
// error: calls the host function 'from_nested_lambda(int)'
// error: calls the host function 'rand'
// error: calls the host function 'NestedBody::operator()(int) const'
// error: calls the host function 'HostJoin::join(int&, int const&) const'
// error: calls the host function 'HostSum::operator+=(HostSum const&)'
#include <cohort/cohort.hpp>

#include <array>
#include <cstdlib>
#include <stdexcept>

int from_lambda(int i);
inline int from_template(int i) { return i + 1; }
int from_nested_lambda(int i);
int only_on_the_host(int i);

template <class T>
COHORT_FUNCTION T through_template(T i) {
  return from_template(i);
}

struct NestedBody {
  int* out;
  void operator()(int i) const { out[i] = i; }
};

struct HostJoin {
  COHORT_FUNCTION void operator()(int i, int& most) const { most = i > most ? i : most; }
  void join(int& into, const int& from) const { into = from > into ? from : into; }
};

struct HostSum {
  int value = 0;
  void operator+=(const HostSum& other) { value += other.value; }
};

void refused(int* out) {
  using Teams = cohort::TeamPolicy<>;
  cohort::parallel_for(
      1, COHORT_LAMBDA(int i) { out[i] = from_lambda(i) + through_template(i) + std::rand(); });
  cohort::parallel_for(
      Teams(1, 1), COHORT_LAMBDA(const Teams::member_type& team) {
        const auto range = cohort::TeamThreadRange(team, 1);
        cohort::parallel_for(range, [&](int i) { out[i] = from_nested_lambda(i); });
        cohort::parallel_for(range, NestedBody{out});
      });
  cohort::parallel_reduce(1, HostJoin{}, *out);
  HostSum sum;
  cohort::parallel_reduce(1, COHORT_LAMBDA(int i, HostSum& part) { part.value += i; }, sum);
}

constexpr int checked(int i) {
  if (i < 0) throw std::out_of_range("negative");
  return i;
}

template <class Space>
void run_on(int* out) {
  constexpr bool on_host = std::is_same_v<Space, cohort::Serial>;
  const std::array<int, 2> table{1, 2};
  cohort::parallel_for(
      cohort::RangePolicy<Space>(0, 1), COHORT_LAMBDA(int i) {
        out[i] = table.at(checked(i));
        if (on_host) out[i] = only_on_the_host(i);
        if (!on_host) {
          ++out[i];
        } else {
          out[i] += only_on_the_host(i);
        }
        out[i] += on_host ? only_on_the_host(i) : 0;
        if (on_host && only_on_the_host(i) > 0) ++out[i];
        COHORT_IF_ON_HOST((out[i] += only_on_the_host(i);))
      });
}

void accepted(int* out) {
  run_on<cohort::Serial>(out);
  run_on<cohort::DefaultExecutionSpace>(out);
  cohort::parallel_for(
      cohort::RangePolicy<cohort::Serial>(0, 1),
      COHORT_LAMBDA(int i) { out[i] = only_on_the_host(i); });
}
