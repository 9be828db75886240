// A program that counts on Kokkos_Core.hpp for its standard headers.
#include <Kokkos_Core.hpp>

// It was written for an unsigned index, so it narrows a signed one.
struct AddIndex {
  KOKKOS_FUNCTION static int first(Kokkos::Array<size_t, 1> point) {
    return static_cast<int>(point[0]);
  }
  template <class Index>
  KOKKOS_FUNCTION void operator()(Index i, int& partial) const {
    partial += first(Kokkos::Array<size_t, 1>{i});
  }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  static_assert(std::chrono::steady_clock::is_steady);
  int sum = 0;
  Kokkos::parallel_reduce(101, KOKKOS_LAMBDA(int i, int& partial) { partial += i; }, sum);
  int narrowed = 0;
  Kokkos::parallel_reduce(101, AddIndex(), narrowed);
  if (narrowed != sum) return 1;
  std::ostringstream text;
  text << Kokkos::DefaultExecutionSpace::name() << ": " << sum << ", version " << KOKKOS_VERSION
       << ", complex aligned to " << alignof(Kokkos::complex<double>);
  std::cout << text.str() << '\n';
}
