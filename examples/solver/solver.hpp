// Conjugate gradients on cuSPARSE and cuBLAS, preconditioned by symmetric Gauss-Seidel.
#pragma once

#include <vector>

/// Symmetric and positive definite, in CSR.
struct Matrix {
  std::vector<int> row_ptr;
  std::vector<int> col_ind;
  std::vector<double> values;
};

struct Solution {
  std::vector<double> x;
  int iterations = 0;
};

/// Iterates until the residual has fallen by `tolerance`, or 100 times. Throws if a call fails.
Solution solve(const Matrix& a, const std::vector<double>& rhs, double tolerance);
