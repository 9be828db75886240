// The sums on which the tests of repeatable bits rely, and the algorithms' own.
#include <cohort/algorithms/std_algorithms.hpp>

#include "values.hpp"

#include <numeric>
#include <set>

namespace cohort::test {
namespace repeatability_test {

std::vector<float> uneven_terms(int count) {
  std::vector<float> terms(count);
  for (int i = 0; i < count; ++i) terms[i] = uneven_term(i);
  return terms;
}

TEST(Repeatability, TheUnevenTermsHaveASumThatDependsOnTheirOrder) {
  for (const int count : {300, 1500, 20'011}) {
    std::set<float> sums;
    for (int parts = 1; parts <= 32; ++parts) {
      std::vector<float> partial(parts);
      for (int i = 0; i < count; ++i) partial[i % parts] += uneven_term(i);
      sums.insert(std::accumulate(partial.begin(), partial.end(), 0.0F));
    }
    EXPECT_GT(sums.size(), 10U) << count;
  }
}

TEST(Repeatability, AnAlgorithmsSumAndPrefixesHaveTheSameBitsEveryTime) {
  const auto terms = to_view(uneven_terms(9001));
  const auto results = [&] {
    const View<float*> prefixes("prefixes", terms.size());
    cohort::inclusive_scan(Space(), terms, prefixes);
    return std::pair(cohort::reduce(Space(), terms), to_vector(prefixes));
  };
  const auto first = results();
  EXPECT_NEAR(first.first, first.second.back(), 0.1);
  for (int run = 0; run < 3; ++run) EXPECT_TRUE(results() == first);
}

}  // namespace repeatability_test
}  // namespace cohort::test
