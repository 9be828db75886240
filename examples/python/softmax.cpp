// A Python module with a team kernel: the softmax of each row of a matrix.
//
//     y = numpy.from_dlpack(softmax.rows(x))      # or torch.from_dlpack, or cupy.from_dlpack
#include <cohort/python/pybind11.hpp>

#include <cohort/core/math.hpp>

using namespace cohort;

/// Python's arrays are in row order on every device.
template <class T, class Space>
using Matrix = View<T**, LayoutRight, Space>;

template <class Space>
Matrix<float, Space> rows(const Matrix<const float, Space>& x) {
  using Policy = TeamPolicy<Space>;
  const int columns = x.extent_int(1);
  const Matrix<float, Space> y(view_alloc("softmax", WithoutInitializing), x.extent(0), columns);
  parallel_for(
      "softmax", Policy(x.extent(0), AUTO),
      COHORT_LAMBDA(const typename Policy::member_type& team) {
        const int row = team.league_rank();
        const auto range = TeamThreadRange(team, columns);
        float largest = 0;
        parallel_reduce(
            range, [&](int j, float& most) { most = max(most, x(row, j)); }, Max<float>(largest));
        float total = 0;
        parallel_reduce(range, [&](int j, float& sum) { sum += expf(x(row, j) - largest); }, total);
        parallel_for(range, [&](int j) { y(row, j) = expf(x(row, j) - largest) / total; });
      });
  return y;
}

PYBIND11_MODULE(softmax, m) {
  python::initialize();
  // The array's device chooses the overload. Without a GPU, the two are the same.
  m.def("rows", rows<DefaultExecutionSpace>);
  m.def("rows", rows<DefaultHostExecutionSpace>);
}
