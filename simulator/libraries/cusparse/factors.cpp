// The routines that keep their analysis in an info: bsrilu02, csrilu02 and bsrsv2. Their buffer is
// only scratch, so one may serve them all.
#include "descriptors.hpp"

namespace warpcheck::models {
namespace {

struct Info {
  static std::shared_ptr<int> on_device() {
    int* word = nullptr;
    require_success(cudaMalloc(&word, sizeof *word));
    return {word, cudaFree};
  }

  std::shared_ptr<int> zero_pivot = on_device();
  std::optional<Sparse> analysed;
  Triangle triangle;
  Boost boost;
};

/// One call on a matrix.
struct Call {
  std::size_t workspace_bytes() const { return with_stamp(4 * (a.block_rows + a.blocks)); }

  void take_workspace(void* buffer) const {
    // The manual asks for 128, but the library takes less.
    require(reinterpret_cast<std::uintptr_t>(buffer) % 8 == 0);
    handle.take_workspace("pBuffer", buffer, workspace_bytes());
  }

  void give_size(auto* size) const { at(size) = static_cast<int>(workspace_bytes()); }

  void run_analysis(bool needs_diagonal, void* buffer) const {
    take_workspace(buffer);
    handle.launch(analyse, 1, use(a), needs_diagonal, info.zero_pivot.get());
    info.analysed = a;
    info.triangle = triangle;
  }

  void require_analysis() const {
    if (!info.analysed) misuse("info has had no analysis");
    const Sparse& analysed = *info.analysed;
    if (analysed.block_rows != a.block_rows || analysed.blocks != a.blocks ||
        analysed.n_var != a.n_var || analysed.is_transposed != a.is_transposed ||
        info.triangle.is_upper != triangle.is_upper) {
      misuse("the analysis in info was of another matrix, triangle or operation");
    }
  }

  const Context& handle;
  Info& info;
  Sparse a;
  Triangle triangle;
};

Call call_on(cusparseHandle_t handle, cusparseDirection_t direction, int block_rows, int blocks,
             cusparseMatDescr_t descriptor, Values values, const int* row_ptr, const int* col_ind,
             int block_size, const void* info) {
  const Context& h = context(handle);
  if (info == nullptr || block_size == 0) misuse("info is null, or the blocks are of size 0");
  const Properties& properties = object<Properties>(descriptor, "descrA");
  return {h, object<Info>(info, "info"),
          legacy_matrix(properties, direction, block_rows, block_rows, blocks, block_size, values,
                        row_ptr, col_ind),
          properties.triangle()};
}

constexpr auto give_size = [](const Call& call, auto* size) { call.give_size(size); };

void analyse_factors(const Call& call, cusparseSolvePolicy_t /*policy*/, void* buffer) {
  call.run_analysis(true, buffer);
}

void factor(Call call, cusparseSolvePolicy_t /*policy*/, void* buffer) {
  call.triangle = call.info.triangle;
  call.require_analysis();
  call.take_workspace(buffer);
  call.handle.launch(factor_ilu0, warp, use(call.a), call.info.boost, call.info.zero_pivot.get());
}

template <auto step>
constexpr auto on_blocks = [](cusparseHandle_t handle, cusparseDirection_t direction,
                              int block_rows, int blocks, cusparseMatDescr_t descriptor,
                              Values values, const int* row_ptr, const int* col_ind, int block_size,
                              const void* info, auto... rest) {
  step(call_on(handle, direction, block_rows, blocks, descriptor, values, row_ptr, col_ind,
               block_size, info),
       rest...);
};

template <auto step>
constexpr auto on_entries = [](cusparseHandle_t handle, int rows, int entries,
                               cusparseMatDescr_t descriptor, Values values, const int* row_ptr,
                               const int* col_ind, auto... rest) {
  on_blocks<step>(handle, CUSPARSE_DIRECTION_ROW, rows, entries, descriptor, values, row_ptr,
                  col_ind, 1, rest...);
};

template <auto step>
constexpr auto on_triangle =
    [](cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t operation,
       int block_rows, int blocks, cusparseMatDescr_t descriptor, Values values, const int* row_ptr,
       const int* col_ind, int block_size, const void* info, auto... rest) {
      Call call = call_on(handle, direction, block_rows, blocks, descriptor, values, row_ptr,
                          col_ind, block_size, info);
      call.a.is_transposed = transposes(operation);
      step(call, rest...);
    };

void analyse_triangle(const Call& call, cusparseSolvePolicy_t /*policy*/, void* buffer) {
  call.run_analysis(!call.triangle.has_unit_diagonal, buffer);
}

void solve_with(const Call& call, Values rhs, Values x, cusparseSolvePolicy_t /*policy*/,
                void* buffer, Values alpha) {
  call.require_analysis();
  call.take_workspace(buffer);
  call.handle.launch(solve_triangle, 1, call.handle.scalar("alpha", alpha), use(call.a),
                     call.triangle, use("f", {rhs, call.a.rows()}), use("x", {x, call.a.rows()}),
                     call.info.zero_pivot.get());
}

constexpr auto solve = [](cusparseHandle_t handle, cusparseDirection_t direction,
                          cusparseOperation_t operation, int block_rows, int blocks, Values alpha,
                          auto... rest) {
  on_triangle<solve_with>(handle, direction, operation, block_rows, blocks, rest..., alpha);
};

/// It waits for the whole device.
void find_zero_pivot(cusparseHandle_t handle, const void* of, int* position) {
  const Context& h = context(handle);
  const Info& info = object<Info>(of, "info");
  require_success(cudaDeviceSynchronize());
  const int row = info.analysed ? h.download(info.zero_pivot.get()) : -1;
  h.give("position", position, &row, sizeof row);
  require(row < 0, Refusal::zero_pivot);
}

void set_boost(cusparseHandle_t handle, const void* info, int enabled, Values tolerance,
               Values value) {
  const Context& h = context(handle);
  object<Info>(info, "info").boost =
      enabled != 0 ? Boost{true, h.scalar("tol", tolerance), h.scalar("boost_val", value)}
                   : Boost{};
}

}  // namespace

Models factor_models() {
  return {
      WARPCHECK_MODEL(cusparseCreateBsrilu02Info, creator<Info>),
      WARPCHECK_MODEL(cusparseDestroyBsrilu02Info, destroyer<Info>),
      WARPCHECK_MODELS(cusparse, bsrilu02_numericBoost, set_boost),
      WARPCHECK_MODELS(cusparse, bsrilu02_bufferSize, on_blocks<give_size>),
      WARPCHECK_MODELS(cusparse, bsrilu02_bufferSizeExt, on_blocks<give_size>),
      WARPCHECK_MODELS(cusparse, bsrilu02_analysis, on_blocks<analyse_factors>),
      WARPCHECK_MODELS(cusparse, bsrilu02, on_blocks<factor>),
      WARPCHECK_MODEL(cusparseXbsrilu02_zeroPivot, find_zero_pivot),
      WARPCHECK_MODEL(cusparseCreateCsrilu02Info, creator<Info>),
      WARPCHECK_MODEL(cusparseDestroyCsrilu02Info, destroyer<Info>),
      WARPCHECK_MODELS(cusparse, csrilu02_numericBoost, set_boost),
      WARPCHECK_MODELS(cusparse, csrilu02_bufferSize, on_entries<give_size>),
      WARPCHECK_MODELS(cusparse, csrilu02_bufferSizeExt, on_entries<give_size>),
      WARPCHECK_MODELS(cusparse, csrilu02_analysis, on_entries<analyse_factors>),
      WARPCHECK_MODELS(cusparse, csrilu02, on_entries<factor>),
      WARPCHECK_MODEL(cusparseXcsrilu02_zeroPivot, find_zero_pivot),
      WARPCHECK_MODEL(cusparseCreateBsrsv2Info, creator<Info>),
      WARPCHECK_MODEL(cusparseDestroyBsrsv2Info, destroyer<Info>),
      WARPCHECK_MODELS(cusparse, bsrsv2_bufferSize, on_triangle<give_size>),
      WARPCHECK_MODELS(cusparse, bsrsv2_bufferSizeExt, on_triangle<give_size>),
      WARPCHECK_MODELS(cusparse, bsrsv2_analysis, on_triangle<analyse_triangle>),
      WARPCHECK_MODELS(cusparse, bsrsv2_solve, solve),
      WARPCHECK_MODEL(cusparseXbsrsv2_zeroPivot, find_zero_pivot),
  };
}

}  // namespace warpcheck::models
