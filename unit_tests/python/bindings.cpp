// The functions that views_test.py calls. It is built once for each binding library.
#ifdef WITH_NANOBIND
#include <cohort/python/nanobind.hpp>
#define TEST_MODULE(variable) NB_MODULE(with_nanobind, variable)
namespace binding = nanobind;
constexpr auto reference_internal = nanobind::rv_policy::reference_internal;
#else
#include <cohort/python/pybind11.hpp>
#define TEST_MODULE(variable) PYBIND11_MODULE(with_pybind11, variable)
namespace binding = pybind11;
constexpr auto reference_internal = pybind11::return_value_policy::reference_internal;
#endif

#include <complex>

using namespace cohort;

namespace {

template <class DataType, class Layout = LayoutRight>
using Host = View<DataType, Layout, HostSpace>;
using OnDevice = View<double*>;

template <class V>
V same(V view) {
  return view;
}

template <class V>
double element(const V& view, int i, int j) {
  return view(i, j);
}

/// Never destroyed before the interpreter is, as a module's globals are not.
Host<double*> kept;
OnDevice kept_on_device;

struct Grid {
  double cells[3] = {1, 2, 3};
  Host<double*> view() { return Host<double*>(cells, 3); }
};

}  // namespace

/// Adds 1 to each element, and takes `delay` steps over it, on an instance that Python cannot know.
void add_one(const OnDevice& values, int delay) {
  static const auto* const instance = new DefaultExecutionSpace(DefaultExecutionSpace::create());
  parallel_for(
      RangePolicy<>(*instance, 0, values.size()), COHORT_LAMBDA(int i) {
        volatile double value = values(i);
        for (int step = 0; step < delay; ++step) value = value + 0;
        values(i) = value + 1;
      });
}

TEST_MODULE(m) {
  python::initialize();
  m.def("space", [] { return DefaultExecutionSpace::name(); });

  m.def("right", element<Host<const double**>>);
  m.def("left", element<Host<const double**, LayoutLeft>>);
  m.def("fixed", element<View<const double* [3], HostSpace, MemoryTraits<Unmanaged>>>);
  m.def("strided", same<Host<double***, LayoutStride>>);
  m.def("right3", same<Host<double***>>);
  m.def("scalar", same<Host<double>>);
  m.def("as_const", same<Host<const double*>>);
  m.def("typed", same<Host<double*>>);
  m.def("typed", same<Host<half_t*>>);
  m.def("typed", same<Host<std::uint8_t*>>);
  m.def("typed", same<Host<std::int64_t*>>);
  m.def("typed", same<Host<std::complex<float>*>>);

  m.def("keep", [](const Host<double*>& view) { kept = view; });
  m.def("allocate", [](int count) { return kept = Host<double*>("made", count); });
  m.def("kept", [] { return kept; });
  m.def("holders", [] { return kept.use_count(); });
  m.def("drop", [] { kept = {}; }, binding::call_guard<binding::gil_scoped_release>());

  binding::class_<Grid>(m, "Grid")
      .def(binding::init<>())
      .def("unowned", &Grid::view)
      .def("view", &Grid::view, reference_internal);

  m.def("add_one", add_one);
  m.def("ones", [](int count, int delay) {
    OnDevice values("ones", count);
    add_one(values, delay);
    return values;
  });
  m.def("to_host",
        [](const OnDevice& values) { return create_mirror_view_and_copy(HostSpace(), values); });
  m.def("keep_on_device", [](const OnDevice& view) { kept_on_device = view; });
  m.def("add_one_and_drop", [](int delay) {
    add_one(kept_on_device, delay);
    kept_on_device = {};
  });
}
