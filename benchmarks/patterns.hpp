// The sparsity patterns of the workloads: square, with ascending columns and a full diagonal.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <warpcheck/kernels/block_matrix.hpp>

namespace warpcheck::bench {

struct HostPattern {
  std::vector<int> row_ptr{0};
  std::vector<int> col_ind;
};

HostPattern diagonal(int rows);

/// A cubic grid in natural order, with a stencil of 7 or 27 points.
HostPattern stencil(int edge, int points);

/// 5 to 30 blocks a row, in random columns up to 20,000 from the diagonal.
HostPattern irregular_mesh(int rows);

/// The 7-point stencil, with 8 rows that have a block in every fourth column.
HostPattern stencil_with_long_rows(int edge);

/// A pattern on the device, made when it is first used.
class Pattern {
 public:
  Pattern(std::string name, std::function<HostPattern()> make)
      : name_(std::move(name)), make_(std::move(make)) {}

  /// Such as "f64-3x3" or "f64-3x3-irregular".
  std::string case_name(const char* precision, int n_var, int n_eqn) const;
  kernels::BlockPattern with_blocks(int n_var, int n_eqn,
                                    kernels::BlockLayout layout = kernels::BlockLayout::row_major);
  double index_bytes() const { return row_ptr_.size_bytes() + col_ind_.size_bytes(); }

 private:
  std::string name_;
  std::function<HostPattern()> make_;
  kernels::DeviceVector<int> row_ptr_;
  kernels::DeviceVector<int> col_ind_;
};

}  // namespace warpcheck::bench
