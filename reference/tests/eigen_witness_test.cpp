// Each reference against Eigen's own algorithm, which shares no code with it.

#include <Eigen/LU>
#include <Eigen/SparseLU>

#include <warpcheck/reference/preconditioner.hpp>
#include <warpcheck/reference/products.hpp>
#include <warpcheck/reference/sparse_results.hpp>
#include <warpcheck/reference/tridiagonal.hpp>

#include "trial.hpp"

namespace warpcheck::reference {
namespace {

using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using Eigen::MatrixXd;
using Eigen::VectorXd;

std::vector<double> numbers(std::int64_t count, Random& random) {
  std::vector<double> drawn(count);
  for (double& each : drawn) each = random.between(-1, 1);
  return drawn;
}

/// It has a third of its blocks, and a heavy diagonal.
BlockMatrix drawn_matrix(int rows, int columns, int n_var, int n_eqn, Random& random) {
  BlockMatrix a{columns, n_var, n_eqn};
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      if (column != row && random.below(3) > 0) continue;
      a.col_ind.push_back(column);
      for (int i = 0; i < n_var * n_eqn; ++i) {
        const bool heavy = column == row && i / n_eqn == i % n_eqn;
        a.values.push_back(random.between(-1, 1) + (heavy ? columns * n_eqn + 1 : 0));
      }
    }
    a.row_ptr.push_back(a.blocks());
  }
  return a;
}

Sparse sparse(const BlockMatrix& a) {
  Sparse result(a.block_rows() * a.n_var, a.block_cols * a.n_eqn);
  for (std::int64_t row = 0; row < a.block_rows(); ++row) {
    for (auto k = a.row_ptr[row] * a.block_area(); k < a.row_ptr[row + 1] * a.block_area(); ++k) {
      result.insert(row * a.n_var + k % a.block_area() / a.n_eqn,
                    a.col_ind[k / a.block_area()] * a.n_eqn + k % a.n_eqn) = a.values[k];
    }
  }
  result.makeCompressed();
  return result;
}

VectorXd dense(const std::vector<double>& x) { return VectorXd::Map(x.data(), std::ssize(x)); }

/// The blocks below the diagonal, on it or above it, as `side` is -1, 0 or 1.
MatrixXd part(MatrixXd a, Eigen::Index n, int side) {
  for (Eigen::Index i = 0; i < a.rows(); ++i) {
    for (Eigen::Index j = 0; j < a.cols(); ++j)
      a(i, j) *= std::clamp<Eigen::Index>(j / n - i / n, -1, 1) == side ? 1 : 0;
  }
  return a;
}

VectorXd solved(const MatrixXd& a, const VectorXd& rhs) { return a.partialPivLu().solve(rhs); }

void expect_agreement(const SolutionOrBreakdown& outcome, const VectorXd& witness) {
  const auto& solution = std::get<Solution>(outcome);
  ASSERT_EQ(std::ssize(solution.value), witness.size());
  ASSERT_LT(std::ranges::max(solution.bound), 1e-11);
  EXPECT_LE(worst_ratio(solution, std::vector<double>(witness.begin(), witness.end())), 1);
}

TEST(EigenWitness, SpmvIsTheSparseProduct) {
  Random random(1);
  for (const auto& [n_var, n_eqn] : {std::pair{1, 1}, {3, 2}, {2, 5}}) {
    const SpmvProblem p{drawn_matrix(7, 9, n_var, n_eqn, random), numbers(9L * n_eqn, random),
                        numbers(7L * n_var, random), 0.3, -1.7};
    expect_agreement(solve(p, in_double),
                     p.alpha * (sparse(p.a) * dense(p.x)) + p.beta * dense(p.y));
  }
}

TEST(EigenWitness, ATridiagonalSolveIsThatOfSparseLu) {
  Random random(2);
  for (const int n : {1, 2, 3, 50}) {
    const TridiagonalProblem p{n,
                               1,
                               numbers(n, random),
                               std::vector<double>(n, 2.5),
                               numbers(n, random),
                               numbers(n, random)};
    Eigen::SparseMatrix<double> a(n, n);
    for (int i = 0; i < n; ++i) {
      if (i > 0) a.insert(i, i - 1) = p.lower[i];
      a.insert(i, i) = p.diag[i];
      if (i + 1 < n) a.insert(i, i + 1) = p.upper[i];
    }
    a.makeCompressed();
    expect_agreement(solve(p, in_double),
                     Eigen::SparseLU<Eigen::SparseMatrix<double>>(a).solve(dense(p.rhs)));
  }
}

// Block ILU0 is the scalar one on the pattern of whole blocks. Eigen's own IncompleteLU is no
// witness: in 3.4 it reads on past the end of a row.
TEST(EigenWitness, Ilu0IsDenseEliminationWithinThePattern) {
  Random random(3);
  for (const int n : {1, 2, 5}) {
    const PreconditionerProblem p{drawn_matrix(9, 9, n, n, random), numbers(9L * n, random)};
    MatrixXd lu = sparse(p.a);
    const MatrixXd stored = (lu.array() != 0).cast<double>();
    for (Eigen::Index k = 0, rest = lu.rows() - 1; rest > 0; ++k, --rest) {
      lu.col(k).tail(rest) /= lu(k, k);
      lu.bottomRightCorner(rest, rest) -= lu.col(k).tail(rest) * lu.row(k).tail(rest);
      lu = lu.cwiseProduct(stored);
    }
    const VectorXd x = lu.triangularView<Eigen::Upper>().solve(
        lu.triangularView<Eigen::UnitLower>().solve(dense(p.rhs)));
    expect_agreement(solve_ilu0(p, in_double), x);
  }
}

TEST(EigenWitness, DiluAndJacobiAreDenseSolvesWithTheirM) {
  Random random(4);
  for (const int n : {1, 2, 5}) {
    const PreconditionerProblem p{drawn_matrix(9, 9, n, n, random), numbers(9L * n, random)};
    const MatrixXd a = sparse(p.a);
    const MatrixXd lower = part(a, n, -1);
    const MatrixXd upper = part(a, n, 1);
    MatrixXd d = part(a, n, 0);
    expect_agreement(solve_jacobi(p, in_double), solved(d, dense(p.rhs)));
    // Each step makes one more block of D final.
    for (int step = 0; step < 9; ++step) d = part(a - lower * d.inverse() * upper, n, 0);
    expect_agreement(solve_dilu(p, in_double),
                     solved(d + upper, d * solved(d + lower, dense(p.rhs))));
  }
}

TEST(EigenWitness, LuSgsIsTwoDenseSolves) {
  Random random(5);
  for (const int n : {1, 2, 5}) {
    const PreconditionerProblem p{drawn_matrix(9, 9, n, n, random), numbers(9L * n, random)};
    const MatrixXd a = sparse(p.a);
    const MatrixXd d = part(a, n, 0);
    expect_agreement(solve_lu_sgs(p, in_double),
                     solved(d + part(a, n, 1), d * solved(d + part(a, n, -1), dense(p.rhs))));
  }
}

TEST(EigenWitness, TheRealFormSolvesTheComplexSystem) {
  Random random(6);
  const Eigen::Matrix3cd a =
      Eigen::Matrix3cd::NullaryExpr([&] { return Complex(random.sign(), random.between(-1, 1)); }) +
      Complex(0, 8) * Eigen::Matrix3cd::Identity();
  const Eigen::Vector3cd rhs(Complex(1, 2), Complex(0, -1), Complex(3, 0));
  const auto by_rows = a.reshaped<Eigen::RowMajor>();
  const BlockMatrixOf<Complex> block{1, 3, 3, {0, 1}, {0}, {by_rows.begin(), by_rows.end()}};
  const Eigen::Vector3cd x = a.partialPivLu().solve(rhs);
  const auto solution =
      solve_block_tridiagonal(real_form(block, {rhs.begin(), rhs.end()}, 1), in_double);
  expect_agreement(with_complex_bounds(solution.value_or(Solution{})),
                   VectorXd::Map(reinterpret_cast<const double*>(x.data()), 6));
}

TEST(EigenWitness, ProductsWithTheTransposeAndWithColumnsAreEigens) {
  Random random(7);
  const BlockMatrix a = drawn_matrix(7, 9, 3, 2, random);
  const std::vector<double> x = numbers(54, random);
  const std::vector<double> first(x.begin(), x.begin() + 21);
  expect_agreement(solve(SpmvProblem{transposed(a), first}, in_double),
                   sparse(a).transpose() * dense(first));
  const MatrixXd y = sparse(a) * dense(x).reshaped(18, 3);
  expect_agreement(solve(SpmvProblem{.a = a, .x = x, .columns = 3}, in_double), y.reshaped());
}

TEST(EigenWitness, VectorOperationsAreEigens) {
  Random random(8);
  const std::vector<double> x = numbers(50, random);
  const std::vector<double> y = numbers(50, random);
  expect_agreement(dot(x, y, in_double), VectorXd::Constant(1, dense(x).dot(dense(y))));
  expect_agreement(norm2(x, in_double), VectorXd::Constant(1, dense(x).stableNorm()));
  expect_agreement(axpby(0.3, x, -1.7, y, in_double), 0.3 * dense(x) - 1.7 * dense(y));
}

void expect_matrix(SparseSolution result, const Sparse& witness) {
  result.pattern.values = converted<double>(result.solution.value);
  EXPECT_EQ(std::ssize(result.pattern.values), witness.nonZeros());
  EXPECT_TRUE(MatrixXd(sparse(result.pattern)).isApprox(MatrixXd(witness), 1e-15));
}

TEST(EigenWitness, SparseResultsAreEigens) {
  Random random(9);
  for (const int n : {1, 3}) {
    const BlockMatrix a = drawn_matrix(5, 9, n, n, random);
    const BlockMatrix b = drawn_matrix(5, 9, n, n, random);
    const BlockMatrix c = drawn_matrix(9, 12, n, n, random);
    expect_matrix(add(a, b, in_double), sparse(a) + sparse(b));
    expect_matrix(multiply(a, c, in_double), sparse(a) * sparse(c));
    expect_matrix(summed(transposed(a), in_double), sparse(a).transpose());
  }
}

TEST(EigenWitness, AssemblyIsSetFromTriplets) {
  Random random(10);
  BlockMatrix entries{7, 1, 1, {}, {}, numbers(40, random)};
  std::vector<std::int64_t> rows;
  std::vector<Eigen::Triplet<double, std::int64_t>> triplets;
  for (const double value : entries.values) {
    rows.push_back(random.below(5));
    entries.col_ind.push_back(random.below(7));
    triplets.emplace_back(rows.back(), entries.col_ind.back(), value);
  }
  Sparse witness(6, 7);
  witness.setFromTriplets(triplets.begin(), triplets.end());
  expect_matrix(summed(from_triplets(6, rows, entries), in_double), witness);
}

}  // namespace
}  // namespace warpcheck::reference
