// A program that counts on Kokkos_Core.hpp for its standard headers.
#include <Kokkos_Core.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  static_assert(std::chrono::steady_clock::is_steady);
  int sum = 0;
  Kokkos::parallel_reduce(101, KOKKOS_LAMBDA(int i, int& partial) { partial += i; }, sum);
  std::ostringstream text;
  text << Kokkos::DefaultExecutionSpace::name() << ": " << sum;
  std::cout << text.str() << '\n';
}
