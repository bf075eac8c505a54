// The Jacobian of an implicit flow solver: a dense block for each pair of neighbouring mesh points.
#pragma once

#include <cstddef>
#include <memory>

namespace flow {

class BlockMatrix {
 public:
  /// The pattern is block CSR in host memory. A column past `n_points` is a halo point. `n_var`, at
  /// most 8, is 4 for the Euler equations in two dimensions and 5 in three.
  BlockMatrix(int n_points, int n_var, const int* row_ptr, const int* col_ind);

  /// Uploads row-major blocks that were assembled on the host.
  void set_values(const double* values);

  /// y = A x, for vectors on the device. x has the halo points too.
  void multiply(const double* x, double* y) const;

 private:
  struct Free {
    void operator()(void* pointer) const;
  };
  template <class T>
  using DeviceArray = std::unique_ptr<T[], Free>;

  int n_points_;
  int n_var_;
  std::size_t n_values_;
  DeviceArray<int> row_ptr_;
  DeviceArray<int> col_ind_;
  DeviceArray<double> values_;
};

}  // namespace flow
