#pragma once

#include <warpcheck/block_subject.hpp>

namespace warpcheck {

/// x = A^-1 rhs for each of `batch` systems. Equation i of system s is at s * stride + i in every
/// array, and each array has batch * stride elements.
template <class T>
struct TridiagonalArguments {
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

/// The same with square blocks: block i of system s begins at (s * stride + i) n_var^2 in the
/// matrix's arrays, and at (s * stride + i) n_var in the vectors.
template <class T>
struct BlockTridiagonalArguments : TridiagonalArguments<T> {
  int n_var;
  bool column_major;

  void declare(Operands& operands) {
    operands.batch("batch", this->batch);
    operands.size("n", this->n);
    operands.block_size("n_var", n_var);
    operands.stride("stride", this->stride).counts("n").freed_by("any_stride");
    const auto blocks = [&](const char* name, const T*& field) -> OperandDeclaration {
      return operands.input(name, field, "batch * n * n_var * n_var")
          .strided_by("stride")
          .in_blocks()
          .kept();
    };
    blocks("lower", this->lower).first_is_corner();
    blocks("diag", this->diag).factorable();
    blocks("upper", this->upper).last_is_corner();
    operands.input("rhs", this->rhs, "batch * n * n_var").strided_by("stride");
    operands.output("x", this->x, "batch * n * n_var").strided_by("stride").may_overwrite("rhs");
    operands.block_order(column_major);
    operands.stream(this->stream);
  }
};

/// Unless said: n from 1 to 4097; batch from 1; stride == n; lower[0] and upper[n-1] are zero; no
/// system needs pivoting; the inputs are kept.
template <class Self, class Base>
class SystemsDeclaration : public Base {
 public:
  /// The range of `batch`.
  [[nodiscard]] Self& batches(std::int64_t lo, std::int64_t hi) {
    return this->limit("batches", lo, hi);
  }

  /// n is a power of two.
  [[nodiscard]] Self& power_of_two_sizes() { return this->with("power_of_two_sizes"); }

  /// stride may exceed n. The padding holds NaN, and must be left as it is.
  [[nodiscard]] Self& any_stride() { return this->with("any_stride"); }

  /// lower[0] and upper[n-1] may hold anything, NaN too.
  [[nodiscard]] Self& ignores_corners() { return this->with("ignores_corners"); }

  /// Equation i of system s is at i * stride + s, and stride == batch unless `any_stride`.
  [[nodiscard]] Self& interleaved() { return this->with("interleaved"); }

  /// Always x == rhs.
  [[nodiscard]] Self& in_place() { return this->with("in_place"); }

  /// x is rhs, or is apart from it.
  [[nodiscard]] Self& in_place_or_not() { return this->with("in_place_or_not"); }

 private:
  SystemsDeclaration(detail::Text name, const char* operation, detail::Types types)
      : Base(name, operation, types) {
    this->definition_->limit("sizes", 1, 4097);
  }
  friend Self;
};

template <class T>
class TridiagonalDeclaration
    : public SystemsDeclaration<TridiagonalDeclaration<T>,
                                Declaration<TridiagonalDeclaration<T>, TridiagonalArguments<T>>> {
 public:
  explicit TridiagonalDeclaration(detail::Text name)
      : TridiagonalDeclaration::SystemsDeclaration(name, "tridiagonal",
                                                   detail::types_of<T, int>()) {}

  /// Any nonsingular system is solved, to a small residual.
  [[nodiscard]] TridiagonalDeclaration& pivoting() { return this->with("pivoting"); }

  /// The subject throws when a system has a column of zeros, as LAPACK's singular types do.
  [[nodiscard]] TridiagonalDeclaration& refuses_singular() {
    return this->with("refuses_singular");
  }
};

template <class T>
class BlockTridiagonalDeclaration
    : public SystemsDeclaration<
          BlockTridiagonalDeclaration<T>,
          DenseBlockDeclaration<BlockTridiagonalDeclaration<T>, BlockTridiagonalArguments<T>>> {
 public:
  explicit BlockTridiagonalDeclaration(detail::Text name)
      : BlockTridiagonalDeclaration::SystemsDeclaration(name, "block_tridiagonal",
                                                        detail::types_of<T, int>()) {}

  /// The subject exchanges rows inside a diagonal block.
  [[nodiscard]] BlockTridiagonalDeclaration& pivots_in_blocks() {
    return this->with("pivots_in_blocks");
  }
};

template <class T>
BlockTridiagonalDeclaration<T> block_tridiagonal(detail::Text name) {
  return BlockTridiagonalDeclaration<T>(name);
}

/// Complex systems are checked as those with blocks of 1x1.
template <class T>
auto tridiagonal(detail::Text name) {
  if constexpr (detail::is_complex<T>) {
    return block_tridiagonal<T>(name).block_sizes(1, 1);
  } else {
    return TridiagonalDeclaration<T>(name);
  }
}

}  // namespace warpcheck
