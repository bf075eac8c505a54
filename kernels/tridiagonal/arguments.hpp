// Checks of a tridiagonal solve's arguments, whoever solves it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include <warpcheck/kernels/tridiagonal.hpp>

#include "memory/arguments.hpp"

namespace warpcheck::kernels {

/// What a solve uses of one array: `length` elements of each system, the first at `first`.
template <class T>
struct UsedElements {
  const T* first;
  std::int64_t length;
};

/// Arrays may lie in each other's padding, so it is not enough to compare their ends.
template <class T>
bool overlap(UsedElements<T> a, UsedElements<T> b, const TridiagonalShape& shape) {
  if (a.length == 0 || b.length == 0) return false;
  const auto address = [](UsedElements<T> of) {
    return reinterpret_cast<std::uintptr_t>(of.first);
  };
  if (address(b) < address(a)) std::swap(a, b);
  const std::int64_t distance = (address(b) - address(a)) / sizeof(T);
  // b begins `offset` elements into this system of a, and may reach into the next.
  const std::int64_t system = std::min(distance / shape.stride, shape.batch - 1);
  const std::int64_t offset = distance - system * shape.stride;
  return offset < a.length || (system + 1 < shape.batch && offset + b.length > shape.stride);
}

template <class T>
void check_matrices(const TridiagonalBatch<T>& a) {
  const std::size_t extent = a.shape.extent();
  require_room("lower", a.lower.size(), extent);
  require_room("diag", a.diag.size(), extent);
  require_room("upper", a.upper.size(), extent);
}

/// For matrices that have passed check_matrices.
template <class T>
void check_vectors(const TridiagonalBatch<T>& a, DeviceSpan<const T> rhs, DeviceSpan<T> x) {
  const std::size_t extent = a.shape.extent();
  require_room("rhs", rhs.size(), extent);
  require_room("x", x.size(), extent);
  if (extent == 0) return;

  const std::int64_t n = a.shape.n;
  const auto require_apart = [&](std::string_view name, UsedElements<T> input) {
    if (overlap<T>({x.data(), n}, input, a.shape)) {
      throw InvalidArgument(
          sentence("x overlaps ", name, "; it must be rhs itself, or apart from every input"));
    }
  };
  // The corners do not count: with LAPACK's arrays of n - 1, they are a neighbour's elements.
  require_apart("lower", {a.lower.data() + 1, n - 1});
  require_apart("diag", {a.diag.data(), n});
  require_apart("upper", {a.upper.data(), n - 1});
  if (x.data() != rhs.data()) require_apart("rhs", {rhs.data(), n});
}

}  // namespace warpcheck::kernels
