// What a kind of preconditioner owes the class Preconditioner, which checks the arguments.
#pragma once

#include <cstddef>
#include <cstdint>

#include <warpcheck/kernels/preconditioner.hpp>
#include "matrix/strides.hpp"

namespace warpcheck::kernels {

/// No row, block or position. As bytes, 0xff.
inline constexpr unsigned none = ~0U;

/// The first block rows at fault, or none.
struct FirstFaults {
  unsigned repeated_column;
  unsigned missing_diagonal;

  /// Throws if there is one.
  void refuse() const;
};

/// Throws Error unless `factored`.
void require_factors(bool factored);

namespace detail {

/// It is made from a valid pattern. If that has no rows, neither factor nor apply is called.
template <class T>
class Method {
 public:
  virtual ~Method() = default;

  /// Lowers `first_zero_pivot` to each block row that has one.
  virtual void factor(const T* values, unsigned* first_zero_pivot, cudaStream_t stream) = 0;
  virtual void apply(const T* rhs, T relaxation, T* x, cudaStream_t stream) = 0;

  virtual std::int64_t levels() const = 0;
  virtual std::size_t device_bytes() const = 0;
};

}  // namespace detail
}  // namespace warpcheck::kernels
