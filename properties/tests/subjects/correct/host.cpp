// Subjects that are plain host code.

#include <vector>

#include <warpcheck/warpcheck.hpp>

namespace {

using warpcheck::Memory;

const auto host_spmv = warpcheck::spmv<double, long>("host_spmv")
                           .accepts(Memory::pageable)
                           .one_based()
                           .column_major_blocks()
                           .run([](const auto& a) {
                             const double* value = a.values;
                             for (long row = 0; row < a.block_rows; ++row) {
                               double* const y = a.y + row * a.n_var;
                               for (long i = 0; i < a.n_var; ++i) y[i] = 0;
                               for (long k = a.row_ptr[row] - 1; k < a.row_ptr[row + 1] - 1; ++k) {
                                 const double* const x = a.x + (a.col_ind[k] - 1) * a.n_eqn;
                                 for (long i = 0; i < a.n_var * a.n_eqn; ++i) {
                                   y[i % a.n_var] += *value++ * x[i / a.n_var];
                                 }
                               }
                             }
                           });

// It eliminates from the last equation upwards.
const auto host_tridiagonal =
    warpcheck::tridiagonal<float>("host_tridiagonal")
        .accepts(Memory::pageable | Memory::pinned | Memory::managed)
        .run([](const auto& a) {
          std::vector<float> pivots(a.n);
          for (long first = 0; first < static_cast<long>(a.batch) * a.n; first += a.n) {
            float* const x = a.x + first;
            for (int i = a.n - 1; i >= 0; --i) {
              pivots[i] = a.diag[first + i];
              x[i] = a.rhs[first + i];
              if (i == a.n - 1) continue;
              const float factor = a.upper[first + i] / pivots[i + 1];
              pivots[i] -= factor * a.lower[first + i + 1];
              x[i] -= factor * x[i + 1];
            }
            x[0] /= pivots[0];
            for (int i = 1; i < a.n; ++i) x[i] = (x[i] - a.lower[first + i] * x[i - 1]) / pivots[i];
          }
        });

}  // namespace
