// Matrix products by a shaped team, which keeps the sum in its registers. The whole team makes each
// of these calls, outside for_items. None is a barrier.
#pragma once

#include <cohort/algorithms/matrix/accumulator.hpp>
#include <cohort/algorithms/matrix/rows.hpp>
#include <cohort/backends/services/matrix.hpp>

namespace cohort {
namespace detail {

template <class V>
concept FixedMatrixView = AnyStridedView<V> && V::rank() == 2 && V::rank_dynamic() == 0;

/// The lines of `view` along dimension `Lines`.
template <int Lines, FixedMatrixView V>
COHORT_FORCEINLINE auto operand_of(const V& view) {
  return StridedOperand<typename V::non_const_value_type, V::static_extent(Lines),
                        V::static_extent(1 - Lines)>{
      view.data(), static_cast<std::ptrdiff_t>(view.stride(Lines)),
      static_cast<std::ptrdiff_t>(view.stride(1 - Lines))};
}
template <int Lines, AnyTeamMatrix Matrix>
  requires(Lines == 0)
COHORT_FORCEINLINE auto operand_of(const Matrix& matrix) {
  return RegisterOperand<typename Matrix::value_type, Matrix>{matrix};
}
template <int Lines, class T, class Matrix>
  requires(Lines == 0)
COHORT_FORCEINLINE auto operand_of(const RegisterOperand<T, Matrix>& operand) {
  return operand;
}

template <class Matrix, class Left, class Right>
COHORT_FORCEINLINE constexpr bool require_product() {
  using T = typename Matrix::value_type;
  constexpr bool extents_agree = Left::count == Matrix::extent(0) &&
                                 Right::count == Matrix::extent(1) && Left::depth == Right::depth;
  static_assert(extents_agree,
                "cohort: the extents of multiply_add do not match. An M x N accumulator takes an "
                "M x K matrix and a K x N one");
  constexpr auto holds = []<class Element>(std::type_identity<Element> /*element*/) {
    return std::is_same_v<Element, T> ||
           (sizeof(Element) < sizeof(T) && (!std::is_integral_v<T> || std::is_integral_v<Element>));
  };
  constexpr bool keeps_precision = holds(std::type_identity<typename Left::Element>{}) &&
                                   holds(std::type_identity<typename Right::Element>{});
  static_assert(
      keeps_precision,
      "cohort: multiply_add needs an accumulator of the elements' type, or of a wider one");
  if constexpr (Left::in_registers) {
    require_whole_rows<Matrix>();
    require_whole_rows<std::remove_cvref_t<decltype(Left::matrix)>>();
  }
  return extents_agree && keeps_precision;
}

template <class Team, class Matrix, class Left, class Right>
COHORT_FORCEINLINE void add_product(const Team& team, Matrix& sum, const Left& a, const Right& b) {
  if constexpr (std::is_same_v<Left, RegisterOperand<typename Left::Element, Matrix>>) {
    if (&a.matrix == &sum) {  // A backend changes the sum while it still reads the left side.
      const Matrix before = sum;
      return Matrices<Team>::multiply_add(team, sum, Left{before}, b);
    }
  }
  Matrices<Team>::multiply_add(team, sum, a, b);
}

COHORT_ANY_CALLEE
template <class V, class T>
COHORT_FORCEINLINE void store_element(const V& view, std::ptrdiff_t i, std::ptrdiff_t j,
                                      const T& value) {
  view(i, j) = static_cast<typename V::value_type>(value);
}

}  // namespace detail

/// `sum += a b`. `a` and `b` are Views of fixed extents, M x K and K x N, in any layout. They are
/// usually in scratch. If `sum` has WholeRows, `a` may be any such accumulator, or one
/// `rounded_to` a narrower type. The order of the additions depends on the backend.
template <TeamMember Team, detail::AnyTeamMatrix Matrix, class A, class B>
COHORT_FORCEINLINE void multiply_add(const Team& team, Matrix& sum, const A& a, const B& b) {
  constexpr bool are_operands = requires {
    detail::operand_of<0>(a);
    detail::operand_of<1>(b);
  };
  static_assert(are_operands,
                "cohort: multiply_add needs two Views of rank 2 whose types fix both extents, such "
                "as a layout's per_team<double[64][16]>(0), or a subview(stages, s, ALL, ALL)");
  if constexpr (are_operands) {
    const auto left = detail::operand_of<0>(a);
    const auto right = detail::operand_of<1>(b);
    if constexpr (detail::require_product<Matrix, decltype(left), decltype(right)>()) {
      nesting_of(team).require_whole_team("multiply_add");
      detail::add_product(team, sum, left, right);
    }
  }
}

/// `matrix` with each element rounded to `T`, as the left side of multiply_add. It refers to
/// `matrix`.
template <class T, detail::AnyTeamMatrix Matrix>
COHORT_FORCEINLINE detail::RegisterOperand<T, Matrix> rounded_to(const Matrix& matrix) {
  return {matrix};
}

/// A View of the same elements as the matrix `view`, with its two indices swapped.
template <class DataType, class... Properties>
COHORT_FORCEINLINE auto transposed(const View<DataType, Properties...>& view) {
  using Traits = ViewTraits<DataType, Properties...>;
  using Layout = typename Traits::array_layout;
  static_assert(
      Traits::rank == 2 && detail::BuiltInLayout<Layout>,
      "cohort: transposed needs a LayoutLeft, LayoutRight or LayoutStride View of rank 2");
  constexpr std::size_t rows = Traits::dimension::static_extent(0);
  using Fixed = detail::Dimensions<rows == 0 ? 0 : Traits::dimension::static_extent(1), rows>;
  using Swapped = std::conditional_t<
      std::is_same_v<Layout, LayoutLeft>, LayoutRight,
      std::conditional_t<std::is_same_v<Layout, LayoutRight>, LayoutLeft, LayoutStride>>;
  using Result = View<typename detail::MakeDataType<typename Traits::value_type, Fixed>::type,
                      Swapped, typename Traits::device_type, typename Traits::memory_traits>;
  const std::size_t extents[] = {view.extent(1), view.extent(0)};
  const std::size_t strides[] = {view.stride(1), view.stride(0)};
  return detail::ViewAccess::part_of<Result>(
      view, 0, detail::MappingOf<Result>(detail::ExtentsOf<Result>(extents), strides));
}

/// Writes `sum` to `view`, converting its elements. Other extents than the sum's stop the kernel.
template <TeamMember Team, detail::AnyTeamMatrix Matrix, AnyView V>
COHORT_FORCEINLINE void store(const Team& team, const Matrix& sum, const V& view) {
  constexpr bool can_agree = detail::extents_can_agree(
      typename V::dimension{}, detail::Dimensions<Matrix::extent(0), Matrix::extent(1)>{});
  static_assert(can_agree,
                "cohort: store needs a View of the accumulator's extents. For another matrix, give "
                "the corner: store(team, sum, view, row, column)");
  if constexpr (can_agree) {
    detail::require_same_extent("store", 0, view.extent(0), Matrix::extent(0));
    detail::require_same_extent("store", 1, view.extent(1), Matrix::extent(1));
    detail::visit_elements(
        team, "store", [&](int i, int j, const auto& x) { detail::store_element(view, i, j, x); },
        sum);
  }
}

/// Writes `sum` to the block of `view` that starts at (`row`, `column`), and drops the elements
/// that fall outside `view`.
template <TeamMember Team, detail::AnyTeamMatrix Matrix, AnyView V>
COHORT_FORCEINLINE void store(const Team& team, const Matrix& sum, const V& view,
                              std::ptrdiff_t row, std::ptrdiff_t column) {
  const std::size_t rows = view.extent(0);
  const std::size_t columns = view.extent(1);
  detail::visit_elements(
      team, "store",
      [&](int i, int j, const auto& x) {
        if (detail::to_size(row + i) < rows && detail::to_size(column + j) < columns) {
          detail::store_element(view, row + i, column + j, x);
        }
      },
      sum);
}

}  // namespace cohort
