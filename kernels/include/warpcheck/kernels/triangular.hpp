#pragma once

#include <warpcheck/kernels/preconditioner.hpp>

namespace warpcheck::kernels {

enum class Triangle { lower, upper };

/// With `unit`, the identity takes the place of the diagonal blocks, which are stored all the same.
enum class Diagonal { stored, unit };

/// M = D + L or D + U, for A = L + D + U in blocks. The other triangle may be stored, and is
/// ignored. An update is one launch, and apply is a memset and one launch.
template <class T>
class TriangularSolver : public Preconditioner<T> {
 public:
  TriangularSolver(const BlockPattern& pattern, Triangle triangle,
                   Diagonal diagonal = Diagonal::stored, cudaStream_t stream = nullptr);

  TriangularSolver(const BlockMatrixView<T>& a, Triangle triangle,
                   Diagonal diagonal = Diagonal::stored, cudaStream_t stream = nullptr)
      : TriangularSolver(a.pattern(), triangle, diagonal, stream) {
    this->update(a.values(), stream);
  }
};

}  // namespace warpcheck::kernels
