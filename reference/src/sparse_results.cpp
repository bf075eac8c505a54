#include <warpcheck/reference/sparse_results.hpp>

#include <map>
#include <numeric>

#include "sums.hpp"

namespace warpcheck::reference {
namespace {

/// A block, or the product of two.
template <class V>
struct Term {
  const V* left;
  const V* right = nullptr;
};

/// By their column.
template <class V>
using RowTerms = std::map<Index, std::vector<Term<V>>>;

template <class V>
void list_blocks(const BlockMatrixOf<V>& a, Index row, RowTerms<V>& terms) {
  for (Index k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k)
    terms[a.col_ind[k]].push_back({&a.values[k * a.block_area()]});
}

template <class V>
double largest_of(const V* block, Index area) {
  return Eigen::Map<const MatrixOf<V>>(block, 1, area).cwiseAbs().maxCoeff();
}

/// Products are of square blocks.
template <class V>
void sum_entry(const std::vector<Term<V>>& terms, const BlockMatrixOf<V>& shape, Index entry,
               Precision precision, Sums<V>& sums) {
  const Index n = shape.n_eqn;
  for (const auto& [left, right] : terms) {
    if (precision.storage_step > 0) {
      const double factors = right != nullptr ? 2 * n * largest_of(right, n * n) : 1;
      sums.add_storage_error(largest_of(left, shape.block_area()), factors * sums.width);
    }
    if (right == nullptr && terms.size() == 1) return sums.copy(left[entry]);
    if (right == nullptr) sums.add(left[entry], 1);
    for (Index k = 0; right != nullptr && k < n; ++k)
      sums.add(left[entry / n * n + k], right[k * n + entry % n]);
  }
  sums.finish();
}

/// `list(row, terms)` gives those of a row. The result has the rows and the blocks of `shape`.
template <class V, class List>
SparseSolution collect(const BlockMatrixOf<V>& shape, Index block_cols, Precision precision,
                       const List& list) {
  require_consistent(shape);
  Sums<V> sums(precision);
  BlockMatrix pattern{block_cols, shape.n_var, shape.n_eqn * sums.width};
  for (Index row = 0; row < shape.block_rows(); ++row) {
    RowTerms<V> terms;
    list(row, terms);
    for (const auto& [column, of_block] : terms) {
      pattern.col_ind.push_back(column);
      for (Index entry = 0; entry < shape.block_area(); ++entry)
        sum_entry(of_block, shape, entry, precision, sums);
    }
    pattern.row_ptr.push_back(pattern.blocks());
  }
  return {std::move(pattern), std::move(sums).solution()};
}

}  // namespace

template <class V>
SparseSolution summed(const BlockMatrixOf<V>& a, Precision precision) {
  return collect(a, a.block_cols, precision,
                 [&](Index row, RowTerms<V>& terms) { list_blocks(a, row, terms); });
}

template <class V>
SparseSolution add(const BlockMatrixOf<V>& left, const BlockMatrixOf<V>& right,
                   Precision precision) {
  require_consistent(right);
  require_length("right.row_ptr", right.row_ptr, left.block_rows() + 1);
  return collect(left, left.block_cols, precision, [&](Index row, RowTerms<V>& terms) {
    list_blocks(left, row, terms);
    list_blocks(right, row, terms);
  });
}

template <class V>
SparseSolution multiply(const BlockMatrixOf<V>& left, const BlockMatrixOf<V>& right,
                        Precision precision) {
  require_consistent(right);
  require_length("right.row_ptr", right.row_ptr, left.block_cols + 1);
  const Index area = left.block_area();
  return collect(left, right.block_cols, precision, [&](Index row, RowTerms<V>& terms) {
    for (Index k = left.row_ptr[row]; k < left.row_ptr[row + 1]; ++k) {
      for (Index j = right.row_ptr[left.col_ind[k]]; j < right.row_ptr[left.col_ind[k] + 1]; ++j)
        terms[right.col_ind[j]].push_back({&left.values[k * area], &right.values[j * area]});
    }
  });
}

template <class V>
BlockMatrixOf<V> from_triplets(Index block_rows, const std::vector<Index>& row_ind,
                               const BlockMatrixOf<V>& blocks) {
  BlockMatrixOf<V> a = blocks;
  a.row_ptr.assign(block_rows + 1, 0);
  for (const Index row : row_ind) ++a.row_ptr.at(row + 1);
  std::partial_sum(a.row_ptr.begin(), a.row_ptr.end(), a.row_ptr.begin());
  std::vector<Index> next = a.row_ptr;
  const Index area = a.block_area();
  for (Index k = 0; k < a.blocks(); ++k) {
    const Index place = next[row_ind[k]]++;
    a.col_ind[place] = blocks.col_ind[k];
    std::copy_n(&blocks.values[k * area], area, &a.values[place * area]);
  }
  return a;
}

template <class V>
BlockMatrixOf<V> transposed(const BlockMatrixOf<V>& a) {
  BlockMatrixOf<V> blocks{a.block_rows(), a.n_eqn, a.n_var, {}, {}, a.values};
  for (Index row = 0; row < a.block_rows(); ++row) blocks.col_ind.resize(a.row_ptr[row + 1], row);
  for (Index at = 0; at < std::ssize(a.values); at += a.block_area()) {
    Eigen::Map<MatrixOf<V>>(&blocks.values[at], a.n_eqn, a.n_var) =
        Eigen::Map<const MatrixOf<V>>(&a.values[at], a.n_var, a.n_eqn).transpose();
  }
  return from_triplets(a.block_cols, a.col_ind, blocks);
}

using Reals = BlockMatrixOf<double>;
using Complexes = BlockMatrixOf<Complex>;
template SparseSolution summed(const Reals&, Precision);
template SparseSolution summed(const Complexes&, Precision);
template SparseSolution add(const Reals&, const Reals&, Precision);
template SparseSolution add(const Complexes&, const Complexes&, Precision);
template SparseSolution multiply(const Reals&, const Reals&, Precision);
template SparseSolution multiply(const Complexes&, const Complexes&, Precision);
template Reals from_triplets(Index, const std::vector<Index>&, const Reals&);
template Complexes from_triplets(Index, const std::vector<Index>&, const Complexes&);
template Reals transposed(const Reals&);
template Complexes transposed(const Complexes&);

}  // namespace warpcheck::reference
