#include "ilu0/analysis.cuh"

#include <vector>

namespace warpcheck::kernels::ilu0_kernel {
namespace {

constexpr const char* analysis_name = "the analysis of a pattern";

class Analyzer {
 public:
  Analyzer(const BlockPattern& pattern, cudaStream_t stream)
      : pattern_(pattern),
        stream_(stream),
        rows_(pattern.shape().block_rows),
        blocks_(pattern.shape().blocks),
        grid_(thread_per_item(rows_)),
        entry_sources_(blocks_),
        levels_(rows_),
        parents_(rows_),
        places_(rows_),
        totals_(rows_) {}

  Analysis run_for_triangle(bool upper) && {
    Structure& s = begin();
    s.first_diagonal = order(s.lower, upper, 0);
    launch(analysis_name, place_diagonals, grid_, stream_,
           {rows_, Updates::nothing, entry_sources_.data(), s, nullptr});
    check_cuda(cudaStreamSynchronize(stream_), analysis_name);
    return std::move(result_);
  }

  Analysis run(Updates updates) && {
    Structure& s = begin();
    const unsigned lower_blocks = order(s.lower, false, 0);
    const std::int64_t lower_levels = result_.levels;
    s.first_diagonal = order(s.upper, true, lower_blocks);
    s.lower_positions = keep<unsigned>(rows_);
    if (updates != Updates::nothing) {
      s.mirrors = keep<unsigned>(lower_blocks);
      s.eliminations = keep<Elimination>(updates == Updates::all ? lower_blocks : 0);
      s.plans = keep<RowPlan>(rows_);
    }
    DeviceVector<unsigned> changed_rows(1);
    fill_bytes(changed_rows, 0, stream_);
    const Planning planning{rows_, updates, entry_sources_.data(), s, changed_rows.data()};
    launch(analysis_name, place_diagonals, grid_, stream_, planning);
    if (updates != Updates::nothing) launch(analysis_name, plan_rows, grid_, stream_, planning);
    result_.suits_warp_per_row = changed_rows.to_host(stream_)[0] > rows_ / 2 &&
                                 blocks_ / rows_ >= 8 && rows_ / lower_levels <= 2048;
    return std::move(result_);
  }

 private:
  /// An array that lasts as long as the result.
  template <class T>
  T* keep(std::size_t size) {
    return reinterpret_cast<T*>(result_.arrays.emplace_back(size * sizeof(T)).data());
  }

  Structure& begin() {
    Structure& s = result_.structure;
    s.rows = rows_;
    s.ticket = keep<unsigned>(1);
    fill_bytes(result_.arrays.back(), 0, stream_);
    sort();
    s.sources = keep<unsigned>(blocks_);
    s.needs = keep<unsigned>(blocks_ - rows_);
    return s;
  }

  void sort() {
    SortedPattern& sorted = result_.structure.pattern;
    sorted = {keep<unsigned>(rows_ + 1), keep<unsigned>(blocks_), keep<unsigned>(rows_),
              keep<unsigned>(blocks_)};
    DeviceVector<FirstFaults> faults(1);
    fill_bytes(faults, 0xff, stream_);
    launch(analysis_name, sort_rows, grid_, stream_,
           {rows_, IndexReader::row_ptr(pattern_), IndexReader::col_ind(pattern_), sorted,
            entry_sources_.data(), faults.data()});
    faults.to_host(stream_)[0].refuse();
  }

  /// Puts the rows of one triangle in level order, from `first_block` of the factors, and returns
  /// where its blocks end.
  unsigned order(Triangle& triangle, bool upper, unsigned first_block) {
    const Structure& s = result_.structure;
    DeviceVector<unsigned> depth(1);
    fill_bytes(depth, 0, stream_);
    fill_bytes(levels_, 0, stream_);
    fill_bytes(totals_, 0, stream_);
    const Levels found{rows_,           upper,          s.pattern,      s.ticket,    levels_.data(),
                       parents_.data(), places_.data(), totals_.data(), depth.data()};
    launch(analysis_name, find_levels, grid_, stream_, found);
    launch(analysis_name, rank_rows, {1, thread_per_item(rows_, 1024).threads}, stream_, found);

    std::vector<Tally> totals(depth.to_host(stream_)[0]);
    copy(totals_.span().subspan(0, totals.size()), host_span(totals), stream_);
    const unsigned slice_rows = warp_size / pattern_.shape().n_var;
    std::vector<LevelStart> starts;
    LevelStart next{0, first_block, 0};
    for (const Tally& level : totals) {
      starts.push_back(next);
      next.position += level.rows();
      next.block += level.blocks();
      next.slice += ceil_div(level.rows(), slice_rows);
    }
    result_.levels += totals.size();

    triangle = {next.slice, keep<Slice>(next.slice + 1), keep<unsigned>(rows_),
                keep<unsigned>(rows_), keep<unsigned>(rows_ + 1)};
    const DeviceVector<LevelStart> device_starts(starts, stream_);
    launch(analysis_name, place_rows, grid_, stream_,
           {found, device_starts.data(), entry_sources_.data(), slice_rows, next.block, triangle,
            s.sources, s.needs});
    check_cuda(cudaStreamSynchronize(stream_), analysis_name);
    return next.block;
  }

  BlockPattern pattern_;
  cudaStream_t stream_;
  unsigned rows_;
  unsigned blocks_;
  Grid grid_;
  DeviceVector<unsigned> entry_sources_;
  DeviceVector<unsigned> levels_;
  DeviceVector<unsigned> parents_;
  DeviceVector<Tally> places_;
  DeviceVector<Tally> totals_;
  Analysis result_;
};

}  // namespace

Analysis analyze(const BlockPattern& pattern, Updates updates, cudaStream_t stream) {
  if (pattern.shape().block_rows == 0) return {};
  return Analyzer(pattern, stream).run(updates);
}

Analysis analyze_triangle(const BlockPattern& pattern, bool upper, cudaStream_t stream) {
  if (pattern.shape().block_rows == 0) return {};
  return Analyzer(pattern, stream).run_for_triangle(upper);
}

}  // namespace warpcheck::kernels::ilu0_kernel
