// A configure script's test for the library. It includes no header of Kokkos's.
namespace Kokkos {
void initialize(int& argc, char* argv[]);
void finalize();
}  // namespace Kokkos

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);
  Kokkos::finalize();
}
