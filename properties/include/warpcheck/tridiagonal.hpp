#pragma once

#include <warpcheck/subject.hpp>

namespace warpcheck {

/// x = A^-1 rhs for each of `batch` systems. Equation i of system s is at s * stride + i in every
/// array, and each array has batch * stride elements.
template <class T>
struct TridiagonalArguments {
  static_assert(std::is_floating_point_v<T>);

  int n;
  int batch;
  int stride;
  const T* lower;
  const T* diag;
  const T* upper;
  const T* rhs;
  T* x;
  cudaStream_t stream;

  void declare(Operands& operands) {
    operands.batch("batch", batch);
    operands.size("n", n);
    operands.stride("stride", stride).freed_by("any_stride");
    operands.input("lower", lower, "batch * n").strided_by("stride").kept().first_is_corner();
    operands.input("diag", diag, "batch * n").strided_by("stride").kept();
    operands.input("upper", upper, "batch * n").strided_by("stride").kept().last_is_corner();
    operands.input("rhs", rhs, "batch * n").strided_by("stride");
    operands.output("x", x, "batch * n").strided_by("stride").may_overwrite("rhs");
    operands.stream(stream);
  }
};

/// Unless said: n from 1 to 4097; batch from 1; stride == n; lower[0] and upper[n-1] are zero; no
/// system needs pivoting; the inputs are kept.
template <class T>
class TridiagonalDeclaration
    : public Declaration<TridiagonalDeclaration<T>, TridiagonalArguments<T>> {
 public:
  explicit TridiagonalDeclaration(detail::Text name)
      : TridiagonalDeclaration::Declaration(name, "tridiagonal", detail::scalar_of<T>(),
                                            detail::Scalar::i32) {
    this->limit("sizes", 1, 4097);
  }

  /// The range of `batch`.
  [[nodiscard]] TridiagonalDeclaration& batches(std::int64_t lo, std::int64_t hi) {
    return this->limit("batches", lo, hi);
  }

  /// n is a power of two.
  [[nodiscard]] TridiagonalDeclaration& power_of_two_sizes() {
    return this->with("power_of_two_sizes");
  }

  /// stride may exceed n. The padding holds NaN, and must be left as it is.
  [[nodiscard]] TridiagonalDeclaration& any_stride() { return this->with("any_stride"); }

  /// lower[0] and upper[n-1] may hold anything, NaN too.
  [[nodiscard]] TridiagonalDeclaration& ignores_corners() { return this->with("ignores_corners"); }

  /// Any nonsingular system is solved, to a small residual.
  [[nodiscard]] TridiagonalDeclaration& pivoting() { return this->with("pivoting"); }

  /// The subject throws when a system has a column of zeros, as LAPACK's singular types do.
  [[nodiscard]] TridiagonalDeclaration& refuses_singular() {
    return this->with("refuses_singular");
  }

  /// Always x == rhs.
  [[nodiscard]] TridiagonalDeclaration& in_place() { return this->with("in_place"); }

  /// x is rhs, or is apart from it.
  [[nodiscard]] TridiagonalDeclaration& in_place_or_not() { return this->with("in_place_or_not"); }
};

template <class T>
TridiagonalDeclaration<T> tridiagonal(detail::Text name) {
  return TridiagonalDeclaration<T>(name);
}

}  // namespace warpcheck
