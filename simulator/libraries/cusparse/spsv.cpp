// The generic triangular solve. Its analysis copies the matrix's values into the caller's buffer,
// which must then last, and serve nothing else.
#include "descriptors.hpp"

namespace warpcheck::models {
namespace {

struct Analysis {
  Values copy() const { return {stamp.first + 1, a.values.is_wide}; }

  Sparse a;
  Triangle triangle;
  Stamp stamp;
  /// The copy's values no longer come from the descriptor's.
  bool is_updated = false;
};

struct Solver {
  std::optional<Analysis> analysis;
};

struct Call {
  std::size_t workspace_bytes() const { return with_stamp(a.values.bytes_of(a.entries())); }

  const Context& handle;
  Solver& solver;
  Values alpha;
  Sparse a;
  Triangle triangle;
  const void* rhs;
  const void* x;
};

const Analysis& analysis_of(const Context& handle, const Solver& solver) {
  if (!solver.analysis) misuse("spsvDescr has had no analysis", Refusal::not_initialized);
  handle.check_workspace("the externalBuffer of the analysis", solver.analysis->stamp);
  return *solver.analysis;
}

void give_size(const Call& call, std::size_t* size) { at(size) = call.workspace_bytes(); }

void run_analysis(const Call& call, void* buffer) {
  const Analysis& analysis = call.solver.analysis.emplace(
      Analysis{call.a, call.triangle,
               call.handle.stamp_workspace("externalBuffer", buffer, call.workspace_bytes())});
  call.handle.launch(copy_triangle, call.a.rows(), use(call.a), call.triangle, analysis.copy());
  require_success(cudaStreamSynchronize(call.handle.stream));
}

void solve(const Call& call) {
  const Dense& rhs = object<DenseVector>(call.rhs, "vecX");
  const Dense& x = object<DenseVector>(call.x, "vecY");
  Sparse a = call.a;
  require(rhs.rows == a.rows() && x.rows == a.rows());
  require(rhs.values.is_wide == a.values.is_wide && x.values.is_wide == a.values.is_wide,
          Refusal::not_supported);
  const Analysis& analysis = analysis_of(call.handle, call.solver);
  if (analysis.a.rows() != a.rows() || analysis.a.blocks != a.blocks ||
      analysis.a.is_transposed != a.is_transposed || analysis.triangle != call.triangle) {
    misuse("the analysis in spsvDescr was of another matrix, triangle or operation");
  }
  if (!analysis.is_updated)
    call.handle.launch(compare_triangle, a.rows(), use(a), call.triangle, analysis.copy());
  a.values = analysis.copy();
  call.handle.launch(solve_triangle, 1, call.handle.scalar("alpha", call.alpha), use(a),
                     call.triangle, use("vecX", rhs), use("vecY", x), nullptr);
}

template <auto step>
constexpr auto spsv = [](cusparseHandle_t handle, cusparseOperation_t operation, const void* alpha,
                         const void* of_a, const void* rhs, const void* x, cudaDataType type,
                         cusparseSpSVAlg_t /*algorithm*/, const void* descriptor, auto... last) {
  const Context& h = context(handle);
  const auto& matrix = object<SparseMatrix>(of_a, "matA");
  if (matrix.format != CUSPARSE_FORMAT_CSR) host().report_lack("every format but CSR");
  require(alpha != nullptr && matrix.rows() == matrix.cols());
  require(matrix.stored.values.is_wide == is_double(type), Refusal::not_supported);
  step(Call{h,
            object<Solver>(descriptor, "spsvDescr"),
            {alpha, is_double(type)},
            matrix.after(operation),
            matrix.properties.triangle(),
            rhs,
            x},
       last...);
};

constexpr auto update_matrix = [](cusparseHandle_t handle, const void* descriptor, void* given,
                                  auto part) {
  const Context& h = context(handle);
  auto& solver = object<Solver>(descriptor, "spsvDescr");
  require(given != nullptr);
  const Analysis& analysis = analysis_of(h, solver);
  Sparse a = analysis.a;
  a.values.data = given;
  if (part == decltype(part)::CUSPARSE_SPSV_UPDATE_DIAGONAL) {
    use("newValues", a.values, a.rows());
    h.launch(copy_diagonal, a.rows(), a, a.values, analysis.copy());
  } else {
    use("newValues", a.values, a.entries());
    h.launch(copy_triangle, a.rows(), a, analysis.triangle, analysis.copy());
  }
  solver.analysis->is_updated = given != analysis.a.values.data;
};

}  // namespace

Models spsv_models() {
  return {
      WARPCHECK_MODEL(cusparseSpSV_createDescr, creator<Solver>),
      WARPCHECK_MODEL(cusparseSpSV_destroyDescr, destroyer<Solver>),
      WARPCHECK_MODEL(cusparseSpSV_bufferSize, spsv<give_size>),
      WARPCHECK_MODEL(cusparseSpSV_analysis, spsv<run_analysis>),
      WARPCHECK_MODEL(cusparseSpSV_solve, spsv<solve>),
#if CUSPARSE_VERSION >= 12101
      WARPCHECK_MODEL(cusparseSpSV_updateMatrix, update_matrix),
#endif
  };
}

}  // namespace warpcheck::models
