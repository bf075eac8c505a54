// Each operation says where its terms lie, and what each adds to an entry of its block.

#include <warpcheck/kernels/sparse_results.hpp>

#include "matrix/checks.hpp"
#include "matrix/strides.hpp"
#include "sparse/sorting.cuh"

namespace warpcheck::kernels {

/// A result is valid as it is made.
struct detail::SparseResult {
  template <class T>
  static BlockMatrix<T> copy_of(const BlockShape& shape, Indices indices, const T* values,
                                cudaStream_t stream) {
    BlockMatrix<T> result(Space::device, shape, indices, values, stream);
    check_cuda(cudaStreamSynchronize(stream), "the copy of a sparse result");
    return result;
  }
};

namespace results_kernel {
namespace {

constexpr const char* name = "the making of a sparse result";

template <class T>
struct Blocks {
  const T* values;
  int area;
  Strides strides;

  static Blocks of(const BlockShape& shape, const T* values) {
    return {values, static_cast<int>(shape.n_var * shape.n_eqn), Strides::of(shape)};
  }
  static Blocks of(const BlockMatrixView<T>& a) { return of(a.shape(), a.values().data()); }

  __device__ T operator()(std::uint64_t block, int i, int j) const {
    const int within = i * strides.row + j * strides.column;
    return values[block * area + within];
  }
};

/// The blocks of one matrix, and then those of another.
template <class T>
struct Joined {
  Blocks<T> left;
  std::uint64_t count;
  Blocks<T> right;

  __device__ T operator()(unsigned term, int i, int j) const {
    return term < count ? left(term, i, j) : right(term - count, i, j);
  }
};

/// The two blocks whose product is a term.
struct Factors {
  unsigned left;
  unsigned right;
};

/// The products of each block of `left` in turn, with the blocks of a row of `right`.
struct Pairs {
  PatternReader left;
  PatternReader right;
  /// For each block of `left` and one more, its first product.
  std::uint64_t* offsets;
  std::uint64_t count = 0;
  Place columns = 0;
  Place* places = nullptr;
  Factors* factors = nullptr;
};

__global__ void count_products(Pairs a) {
  const std::uint64_t block = thread_index();
  if (block == a.left.blocks) a.offsets[block] = 0;
  if (block >= a.left.blocks) return;
  const std::uint64_t row = a.left.col_ind[block];
  a.offsets[block] = a.right.row_ptr[row + 1] - a.right.row_ptr[row];
}

__global__ void list_products(Pairs a) {
  const std::uint64_t term = thread_index();
  if (term >= a.count) return;
  const unsigned left = lower_bound(a.offsets, a.left.blocks, term + 1) - 1;
  const unsigned right = a.right.row_ptr[a.left.col_ind[left]] + (term - a.offsets[left]);
  a.places[term] = a.left.row_of(left) * a.columns + a.right.col_ind[right];
  a.factors[term] = {left, right};
}

template <class T>
struct Products {
  const Factors* factors;
  Blocks<T> left;
  Blocks<T> right;
  int n;

  __device__ T operator()(unsigned term, int i, int j) const {
    const Factors of = factors[term];
    T sum = 0;
#pragma unroll 1
    for (int k = 0; k < n; ++k) sum += left(of.left, i, k) * right(of.right, k, j);
    return sum;
  }
};

struct Triplets {
  IndexReader row_ind;
  IndexReader col_ind;
  std::uint64_t count;
  std::uint64_t rows;
  std::uint64_t columns;
  Place* places;
  unsigned* first_outside;
};

__global__ void list_triplets(Triplets a) {
  const std::uint64_t term = thread_index();
  if (term >= a.count) return;
  if (a.row_ind[term] >= a.rows || a.col_ind[term] >= a.columns) atomicMin(a.first_outside, term);
  a.places[term] = a.row_ind[term] * a.columns + a.col_ind[term];
}

template <class T, class Term>
struct Summing {
  Term term;
  const unsigned* term_ptr;
  const unsigned* terms;
  std::uint64_t entries;
  unsigned n_var;
  unsigned n_eqn;
  Strides strides;
  T* values;
};

/// A thread adds up one entry.
template <class T, class Term>
__global__ void sum_terms(Summing<T, Term> a) {
  if (thread_index() >= a.entries) return;
  const unsigned area = a.n_var * a.n_eqn;
  const std::uint64_t block = thread_index() / area;
  const unsigned entry = thread_index() - block * area;
  const int i = static_cast<int>(entry / a.n_eqn);
  const int j = static_cast<int>(entry % a.n_eqn);
  T sum = 0;
#pragma unroll 1
  for (unsigned k = a.term_ptr[block]; k < a.term_ptr[block + 1]; ++k)
    sum += a.term(a.terms[k], i, j);
  const int within = i * a.strides.row + j * a.strides.column;
  a.values[block * area + within] = sum;
}

template <class Index>
struct Widening {
  const unsigned* from;
  std::uint64_t count;
  unsigned base;
  Index* to;
};

template <class Index>
__global__ void widen(Widening<Index> a) {
  if (thread_index() < a.count) a.to[thread_index()] = a.from[thread_index()] + a.base;
}

template <class Index, class T>
BlockMatrix<T> with_indices(const BlockShape& shape, const SortedTerms& sorted, const T* values,
                            cudaStream_t stream) {
  const auto widened = [&](const DeviceVector<unsigned>& from) {
    DeviceVector<Index> to(from.size());
    if (!to.empty())
      launch(name, widen<Index>, thread_per_item(to.size()), stream,
             {from.data(), to.size(), static_cast<unsigned>(shape.index_base), to.data()});
    return to;
  };
  return detail::SparseResult::copy_of(
      shape, detail::Indices(widened(sorted.row_ptr).data(), widened(sorted.col_ind).data()),
      values, stream);
}

/// `shape` lacks only the count of blocks.
template <class T, class Term>
BlockMatrix<T> summed(BlockShape shape, std::size_t index_bytes, Terms terms, Term term,
                      cudaStream_t stream) {
  const SortedTerms sorted = std::move(terms).sort(Repeats::merged, stream);
  shape.blocks = sorted.col_ind.size();
  DeviceVector<T> values(shape.values());
  if (!values.empty()) {
    launch(name, sum_terms<T, Term>, thread_per_item(values.size()), stream,
           {term, sorted.term_ptr.data(), sorted.terms.data(), values.size(),
            static_cast<unsigned>(shape.n_var), static_cast<unsigned>(shape.n_eqn),
            Strides::of(shape), values.data()});
  }
  return index_bytes == 4 ? with_indices<std::uint32_t>(shape, sorted, values.data(), stream)
                          : with_indices<std::uint64_t>(shape, sorted, values.data(), stream);
}

void require_equal(std::string_view what, std::int64_t value, std::int64_t needed) {
  if (value != needed)
    throw InvalidArgument(sentence(what, " is ", value, ", but must be ", needed));
}

}  // namespace
}  // namespace results_kernel

using namespace results_kernel;

template <class T>
BlockMatrix<T> spgemm(const BlockMatrixView<T>& left, const BlockMatrixView<T>& right,
                      cudaStream_t stream) {
  BlockShape shape = left.shape();
  require_equal("block_rows of right", right.shape().block_rows, shape.block_cols);
  for (const std::int64_t side : {shape.n_eqn, right.shape().n_var, right.shape().n_eqn})
    require_equal("a side of a block", side, shape.n_var);
  if (std::max(shape.blocks, right.shape().blocks) >= INT32_MAX)
    throw Unsupported("a factor has 2^31 blocks or more");
  left.pattern().validate(stream);
  right.pattern().validate(stream);
  shape.block_cols = right.shape().block_cols;

  DeviceVector<std::uint64_t> offsets(shape.blocks + 1);
  Pairs pairs{PatternReader::of(left.pattern()), PatternReader::of(right.pattern()),
              offsets.data()};
  launch(name, count_products, thread_per_item(offsets.size()), stream, pairs);
  pairs.count = to_offsets(offsets, stream);
  Terms terms(shape.block_rows, shape.block_cols, pairs.count);
  DeviceVector<Factors> factors(pairs.count);
  pairs.columns = shape.block_cols;
  pairs.places = terms.places();
  pairs.factors = factors.data();
  if (pairs.count > 0) launch(name, list_products, thread_per_item(pairs.count), stream, pairs);
  return summed<T>(shape, left.pattern().index_bytes(), std::move(terms),
                   Products<T>{factors.data(), Blocks<T>::of(left), Blocks<T>::of(right),
                               static_cast<int>(shape.n_var)},
                   stream);
}

template <class T>
BlockMatrix<T> spadd(const BlockMatrixView<T>& left, const BlockMatrixView<T>& right,
                     cudaStream_t stream) {
  const BlockShape& shape = left.shape();
  require_equal("block_rows of right", right.shape().block_rows, shape.block_rows);
  require_equal("block_cols of right", right.shape().block_cols, shape.block_cols);
  require_equal("n_var of right", right.shape().n_var, shape.n_var);
  require_equal("n_eqn of right", right.shape().n_eqn, shape.n_eqn);
  Terms terms(shape.block_rows, shape.block_cols, shape.blocks + right.shape().blocks);
  left.pattern().validate(stream);
  right.pattern().validate(stream);
  terms.list_blocks(left.pattern(), 0, Orientation::as_stored, stream);
  terms.list_blocks(right.pattern(), shape.blocks, Orientation::as_stored, stream);
  return summed<T>(shape, left.pattern().index_bytes(), std::move(terms),
                   Joined<T>{Blocks<T>::of(left), static_cast<std::uint64_t>(shape.blocks),
                             Blocks<T>::of(right)},
                   stream);
}

template <class T>
BlockMatrix<T> transpose(const BlockMatrixView<T>& a, cudaStream_t stream) {
  BlockShape shape = a.shape();
  std::swap(shape.block_rows, shape.block_cols);
  std::swap(shape.n_var, shape.n_eqn);
  Terms terms(shape.block_rows, shape.block_cols, shape.blocks);
  a.pattern().validate(stream);
  terms.list_blocks(a.pattern(), 0, Orientation::transposed, stream);
  Blocks<T> blocks = Blocks<T>::of(a);
  blocks.strides = blocks.strides.transposed();
  return summed<T>(shape, a.pattern().index_bytes(), std::move(terms), blocks, stream);
}

template <class T>
BlockMatrix<T> detail::assemble(const BlockShape& shape, Indices triplets, const T* values,
                                cudaStream_t stream) {
  check_counts(shape, triplets.largest);
  const auto reader = [&](const void* array, std::string_view called) -> IndexReader {
    return {
        checked_address(Space::device, array, shape.blocks, triplets.bytes, triplets.bytes, called),
        triplets.bytes == 8, static_cast<unsigned>(shape.index_base)};
  };
  const Blocks<T> blocks =
      Blocks<T>::of(shape, device_span(values, shape.values(), "values").data());
  Terms terms(shape.block_rows, shape.block_cols, shape.blocks);
  if (shape.blocks > 0) {
    DeviceVector<unsigned> first_outside(1);
    fill_bytes(first_outside, 0xff, stream);
    launch(name, list_triplets, thread_per_item(shape.blocks), stream,
           {reader(triplets.row_ptr, "row_ind"), reader(triplets.col_ind, "col_ind"),
            static_cast<std::uint64_t>(shape.blocks), static_cast<std::uint64_t>(shape.block_rows),
            static_cast<std::uint64_t>(shape.block_cols), terms.places(), first_outside.data()});
    if (const unsigned first = first_outside.to_host(stream)[0]; first != ~0U)
      throw InvalidArgument(sentence("triplet ", first, " lies outside the matrix"));
  }
  return summed<T>(shape, triplets.bytes, std::move(terms), blocks, stream);
}

template BlockMatrix<float> spgemm(const BlockMatrixView<float>&, const BlockMatrixView<float>&,
                                   cudaStream_t);
template BlockMatrix<double> spgemm(const BlockMatrixView<double>&, const BlockMatrixView<double>&,
                                    cudaStream_t);
template BlockMatrix<float> spadd(const BlockMatrixView<float>&, const BlockMatrixView<float>&,
                                  cudaStream_t);
template BlockMatrix<double> spadd(const BlockMatrixView<double>&, const BlockMatrixView<double>&,
                                   cudaStream_t);
template BlockMatrix<float> transpose(const BlockMatrixView<float>&, cudaStream_t);
template BlockMatrix<double> transpose(const BlockMatrixView<double>&, cudaStream_t);
template BlockMatrix<float> detail::assemble(const BlockShape&, Indices, const float*,
                                             cudaStream_t);
template BlockMatrix<double> detail::assemble(const BlockShape&, Indices, const double*,
                                              cudaStream_t);

}  // namespace warpcheck::kernels
