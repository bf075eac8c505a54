// Operations on dense vectors of n elements, with n from 1 unless the contract says otherwise.
#pragma once

#include <warpcheck/subject.hpp>

namespace warpcheck {

template <class T, class Index>
struct VectorArguments {
  Index n;
  const T* x;
  /// Between elements; 1 unless the contract says otherwise, and likewise `incy`.
  Index incx;
  cudaStream_t stream;

  void declare(Operands& operands) {
    operands.size("n", n);
    operands.stride("incx", incx).freed_by("any_increments");
    operands.input("x", x, "n").spaced_by("incx");
    operands.stream(stream);
  }
};

/// result[0] = x . y. A complex x is conjugated.
template <class T, class Index = int>
struct DotArguments : VectorArguments<T, Index> {
  const T* y;
  Index incy;
  T* result;
  bool unconjugated;

  void declare(Operands& operands) {
    VectorArguments<T, Index>::declare(operands);
    operands.stride("incy", incy).freed_by("any_increments");
    operands.flag("unconjugated", unconjugated);
    operands.input("y", y, "n").spaced_by("incy");
    operands.output("result", result, "1");
  }
};

/// result[0] is the 2-norm of x, whenever that fits the type: the squares need not.
template <class T, class Index = int>
struct Norm2Arguments : VectorArguments<T, Index> {
  detail::Real<T>* result;

  void declare(Operands& operands) {
    VectorArguments<T, Index>::declare(operands);
    operands.output("result", result, "1").never_complex();
  }
};

/// y = alpha x + beta y.
template <class T, class Index = int>
struct AxpbyArguments : VectorArguments<T, Index> {
  T alpha;
  T beta;
  T* y;
  Index incy;
  bool beta_zero_overwrites;

  void declare(Operands& operands) {
    VectorArguments<T, Index>::declare(operands);
    operands.scalar("alpha", alpha);
    operands.scalar("beta", beta);
    operands.stride("incy", incy).freed_by("any_increments");
    operands.flag("beta_zero_overwrites", beta_zero_overwrites).of_layout();
    operands.output("y", y, "n")
        .spaced_by("incy")
        .scaled_by("beta")
        .always_read_unless("beta_zero_overwrites");
  }
};

template <class Self, class Arguments>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): it has only protected constructors.
class VectorDeclaration : public Declaration<Self, Arguments> {
 public:
  /// The increments may exceed 1. What lies between the elements must be left as it is.
  [[nodiscard]] Self& any_increments() { return this->with("any_increments"); }

 protected:
  using Declaration<Self, Arguments>::Declaration;
};

template <class T, class Index>
class DotDeclaration : public VectorDeclaration<DotDeclaration<T, Index>, DotArguments<T, Index>> {
 public:
  explicit DotDeclaration(detail::Text name)
      : DotDeclaration::VectorDeclaration(name, "dot", detail::types_of<T, Index>()) {}

  /// A complex x is taken as it is.
  [[nodiscard]] DotDeclaration& unconjugated() { return this->with("unconjugated"); }
};

template <class T, class Index>
class Norm2Declaration
    : public VectorDeclaration<Norm2Declaration<T, Index>, Norm2Arguments<T, Index>> {
 public:
  explicit Norm2Declaration(detail::Text name)
      : Norm2Declaration::VectorDeclaration(name, "norm2", detail::types_of<T, Index>()) {}
};

template <class T, class Index>
class AxpbyDeclaration
    : public VectorDeclaration<AxpbyDeclaration<T, Index>, AxpbyArguments<T, Index>> {
 public:
  explicit AxpbyDeclaration(detail::Text name)
      : AxpbyDeclaration::VectorDeclaration(name, "axpby", detail::types_of<T, Index>()) {}

  /// With beta = 0 the old y must not matter, even if it is NaN.
  [[nodiscard]] AxpbyDeclaration& beta_zero_overwrites() {
    return this->with("beta_zero_overwrites");
  }
};

template <class T, class Index = int>
DotDeclaration<T, Index> dot(detail::Text name) {
  return DotDeclaration<T, Index>(name);
}

template <class T, class Index = int>
Norm2Declaration<T, Index> norm2(detail::Text name) {
  return Norm2Declaration<T, Index>(name);
}

template <class T, class Index = int>
AxpbyDeclaration<T, Index> axpby(detail::Text name) {
  return AxpbyDeclaration<T, Index>(name);
}

}  // namespace warpcheck
