# A program that builds with Makefile.kokkos. run.cmake drives it.
KOKKOS_DEVICES = "OpenMP, serial"
KOKKOS_ARCH = "None"

include kokkos/Makefile.kokkos

made: app.o $(KOKKOS_LINK_DEPENDS)
	$(CXX) $(KOKKOS_LDFLAGS) app.o $(KOKKOS_LIBS) -o $@

app.o: app.cpp $(KOKKOS_CPP_DEPENDS)
	$(CXX) $(KOKKOS_CPPFLAGS) $(KOKKOS_CXXFLAGS) -c $<

clean: kokkos-clean
