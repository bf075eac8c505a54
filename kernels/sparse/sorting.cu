// Each kernel has a thread for each term, or for each row.

#include "sparse/sorting.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

namespace warpcheck::kernels {
namespace sorting_kernel {
namespace {

constexpr const char* name = "the sorting of a sparse result";

struct Listing {
  PatternReader a;
  /// What a step along each side of it adds to a place.
  Place row_step;
  Place column_step;
  Place* places;
};

__global__ void list(Listing l) {
  const std::uint64_t block = thread_index();
  if (block < l.a.blocks)
    l.places[block] = l.a.row_of(block) * l.row_step + l.a.col_ind[block] * l.column_step;
}

struct Numbering {
  std::uint64_t count;
  unsigned* terms;
};

__global__ void number(Numbering a) {
  if (thread_index() < a.count) a.terms[thread_index()] = thread_index();
}

struct Merging {
  std::uint64_t count;
  Repeats repeats;
  const Place* places;
  /// For each term and one more: first whether it begins a block, and then how many begin before
  /// it.
  std::uint64_t* blocks;
  unsigned rows;
  unsigned columns;
  unsigned* row_ptr;
  unsigned* col_ind;
  unsigned* term_ptr;
};

__global__ void mark_blocks(Merging a) {
  const std::uint64_t i = thread_index();
  if (i > a.count) return;
  a.blocks[i] =
      i < a.count && (i == 0 || a.repeats == Repeats::kept || a.places[i] != a.places[i - 1]);
}

__global__ void write_pattern(Merging a) {
  const std::uint64_t i = thread_index();
  if (i <= a.rows) a.row_ptr[i] = a.blocks[lower_bound(a.places, a.count, i * a.columns)];
  if (i == a.count) a.term_ptr[a.blocks[i]] = i;
  if (i >= a.count || a.blocks[i] == a.blocks[i + 1]) return;
  a.term_ptr[a.blocks[i]] = i;
  a.col_ind[a.blocks[i]] = a.places[i] % a.columns;
}

/// Calls a routine of CUB, first for the size of its workspace. Waits for `stream`.
template <class Routine>
void with_workspace(cudaStream_t stream, const Routine& routine) {
  std::size_t bytes = 0;
  check_cuda(routine(nullptr, bytes), name);
  DeviceBuffer workspace(bytes);
  check_cuda(routine(workspace.data(), bytes), name);
  check_cuda(cudaStreamSynchronize(stream), name);
}

}  // namespace
}  // namespace sorting_kernel

Terms::Terms(std::int64_t rows, std::int64_t columns, std::int64_t count)
    : rows_(rows), columns_(columns) {
  if (std::max({rows, columns, count}) >= INT32_MAX) {
    throw Unsupported(sentence("the result has ", count, " terms in ", rows, " x ", columns,
                               " blocks, but can have fewer than 2^31 of each"));
  }
  places_ = DeviceVector<Place>(count);
}

void Terms::list_blocks(const BlockPattern& pattern, std::int64_t first, Orientation orientation,
                        cudaStream_t stream) {
  if (pattern.shape().blocks == 0) return;
  const bool as_stored = orientation == Orientation::as_stored;
  launch(sorting_kernel::name, sorting_kernel::list, thread_per_item(pattern.shape().blocks),
         stream,
         {PatternReader::of(pattern), as_stored ? columns_ : 1, as_stored ? 1 : columns_,
          places() + first});
}

SortedTerms Terms::sort(Repeats repeats, cudaStream_t stream) && {
  using namespace sorting_kernel;
  const int count = static_cast<int>(places_.size());
  DeviceVector<Place> places(count);
  SortedTerms sorted{DeviceVector<unsigned>(rows_ + 1), {}, {}, DeviceVector<unsigned>(count)};
  if (count > 0) {
    DeviceVector<unsigned> numbers(count);
    launch(name, number, thread_per_item(count), stream, {numbers.size(), numbers.data()});
    const int bits = 64 - __builtin_clzll(Place{rows_} * columns_);
    with_workspace(stream, [&](void* workspace, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(workspace, bytes, places_.data(), places.data(),
                                             numbers.data(), sorted.terms.data(), count, 0, bits,
                                             stream);
    });
  }

  DeviceVector<std::uint64_t> blocks(count + 1);
  Merging merging{places.size(),         repeats, places.data(), blocks.data(), rows_, columns_,
                  sorted.row_ptr.data(), nullptr, nullptr};
  launch(name, mark_blocks, thread_per_item(count + 1), stream, merging);
  sorted.col_ind = DeviceVector<unsigned>(to_offsets(blocks, stream));
  sorted.term_ptr = DeviceVector<unsigned>(sorted.col_ind.size() + 1);
  merging.col_ind = sorted.col_ind.data();
  merging.term_ptr = sorted.term_ptr.data();
  launch(name, write_pattern, thread_per_item(std::max<std::int64_t>(rows_, count) + 1), stream,
         merging);
  check_cuda(cudaStreamSynchronize(stream), name);
  return sorted;
}

std::uint64_t to_offsets(DeviceVector<std::uint64_t>& counts, cudaStream_t stream) {
  sorting_kernel::with_workspace(stream, [&](void* workspace, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(workspace, bytes, counts.data(), counts.data(),
                                         static_cast<int>(counts.size()), stream);
  });
  std::vector<std::uint64_t> last(1);
  copy(counts.span().subspan(counts.size() - 1, 1), host_span(last), stream);
  return last[0];
}

}  // namespace warpcheck::kernels
