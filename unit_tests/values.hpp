// Awkward values to reduce, scan and broadcast.
#pragma once

#include "support.hpp"

namespace cohort::test {

/// N numbers that add one by one, so that `of(a) + of(b) == of(a + b)`.
template <class T, int N, std::size_t Alignment = alignof(T)>
struct alignas(Alignment) Pack {
  T parts[N] = {};

  COHORT_FUNCTION static Pack of(std::int64_t n) {
    Pack pack;
    for (int k = 0; k < N; ++k) pack.parts[k] = static_cast<T>(n * (2 * k + 1));
    return pack;
  }

  COHORT_FUNCTION Pack& operator+=(const Pack& other) {
    for (int k = 0; k < N; ++k) parts[k] = static_cast<T>(parts[k] + other.parts[k]);
    return *this;
  }

  COHORT_FUNCTION Pack operator+(const Pack& other) const { return Pack(*this) += other; }

  COHORT_FUNCTION bool operator==(const Pack& other) const {
    bool same = true;
    for (int k = 0; k < N; ++k) same = same && parts[k] == other.parts[k];
    return same;
  }
};

using OneByte = Pack<std::uint8_t, 1>;
using SevenBytes = Pack<std::uint8_t, 7>;
using OverAligned = Pack<std::int32_t, 3, 64>;
using TwoKiB = Pack<double, 256>;

/// Adds `WideValue::of(1)` atomically `count` times, in a kernel of main.cpp.
using WideValue = Pack<double, 3>;
void add_in_another_file(const Space& space, const View<WideValue>& sum, int count);

/// Not trivially copyable, though its bytes can be moved.
struct HandCopied : Pack<std::int64_t, 2> {
  HandCopied() = default;
  COHORT_FUNCTION HandCopied(const HandCopied& other) : Pack(other) {}
  COHORT_FUNCTION HandCopied& operator=(const HandCopied& other) {
    Pack::operator=(other);
    return *this;
  }
  COHORT_FUNCTION ~HandCopied() {}

  COHORT_FUNCTION static HandCopied of(std::int64_t n) {
    HandCopied value;
    value += Pack::of(n);
    return value;
  }
};

/// 2 x 2 matrices modulo 2^32. Their product is exact and associative, and does not commute.
struct Matrix {
  std::uint32_t a, b, c, d;

  COHORT_FUNCTION static Matrix identity() { return {1, 0, 0, 1}; }

  /// Its determinant is 1, so no product decays to zero.
  COHORT_FUNCTION static Matrix of(std::uint64_t seed) {
    return Matrix{1, mix(seed, 1), 0, 1} * Matrix{1, 0, mix(seed, 2), 1};
  }

  COHORT_FUNCTION Matrix operator*(const Matrix& m) const {
    return {a * m.a + b * m.c, a * m.b + b * m.d, c * m.a + d * m.c, c * m.b + d * m.d};
  }

  COHORT_FUNCTION bool operator==(const Matrix& m) const {
    return a == m.a && b == m.b && c == m.c && d == m.d;
  }

  COHORT_FUNCTION std::uint32_t digest() const { return mix(mix(a, b), mix(c, d)); }
};

/// Entry i is the product of `Matrix::of(0)` to `Matrix::of(i - 1)`, for i up to n.
inline std::vector<Matrix> matrix_prefixes(int n) {
  std::vector<Matrix> prefixes{Matrix::identity()};
  for (int i = 0; i < n; ++i) prefixes.push_back(prefixes.back() * Matrix::of(i));
  return prefixes;
}

/// A user's reducer, with only the members that Kokkos asks for.
class MatrixProduct {
 public:
  using reducer = MatrixProduct;
  using value_type = Matrix;
  using result_view_type = View<Matrix, HostSpace, MemoryTraits<Unmanaged>>;

  COHORT_FUNCTION explicit MatrixProduct(Matrix& result) : result_(&result) {}
  COHORT_FUNCTION void init(Matrix& value) const { value = Matrix::identity(); }
  COHORT_FUNCTION void join(Matrix& left, const Matrix& right) const { left = left * right; }
  COHORT_FUNCTION Matrix& reference() const { return *result_; }
  COHORT_FUNCTION result_view_type view() const { return result_view_type(result_); }

 private:
  Matrix* result_;
};

/// Terms of both signs and of like size, with all their digits in use. Nearly every addition
/// rounds, so a change of order is likely to change their sum.
COHORT_INLINE float uneven_term(std::uint64_t i) {
  return static_cast<float>(static_cast<std::int32_t>(mix(i))) /
         static_cast<float>(1U << (25 + mix(i, 1) % 4));
}

}  // namespace cohort::test
