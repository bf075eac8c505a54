#include "solver.hpp"

#include <cublas_v2.h>
#include <cusparse.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace {

constexpr double zero = 0;
constexpr double one = 1;
constexpr auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;

/// All three libraries return 0 for success.
void check(int status) {
  if (status != 0) throw std::runtime_error("a CUDA call returned " + std::to_string(status));
}

template <class T, class Create, class Destroy, class... Arguments>
std::shared_ptr<T> make(Create create, Destroy destroy, Arguments... arguments) {
  T* made = nullptr;
  check(create(&made, arguments...));
  return {made, destroy};
}

std::shared_ptr<void> allocate(std::size_t bytes) {
  return make<void>([](void** made, std::size_t size) { return cudaMalloc(made, size); }, cudaFree,
                    bytes);
}

template <class T>
std::shared_ptr<T> upload(const std::vector<T>& values) {
  auto copy = allocate(values.size() * sizeof(T));
  check(cudaMemcpy(copy.get(), values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return std::static_pointer_cast<T>(copy);
}

struct Vector {
  explicit Vector(const std::vector<double>& given)
      : values(upload(given)),
        id(make<cusparseDnVecDescr>(cusparseCreateDnVec, cusparseDestroyDnVec, given.size(),
                                    values.get(), CUDA_R_64F)) {}
  double* data() const { return values.get(); }

  std::shared_ptr<double> values;
  std::shared_ptr<cusparseDnVecDescr> id;
};

class Operator {
 public:
  Operator(const Matrix& a, cusparseFillMode_t triangle)
      : row_ptr_(upload(a.row_ptr)), col_ind_(upload(a.col_ind)), values_(upload(a.values)) {
    const std::size_t n = a.row_ptr.size() - 1;
    id_ =
        make<cusparseSpMatDescr>(cusparseCreateCsr, cusparseDestroySpMat, n, n, a.values.size(),
                                 row_ptr_.get(), col_ind_.get(), values_.get(), CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
    check(
        cusparseSpMatSetAttribute(id_.get(), CUSPARSE_SPMAT_FILL_MODE, &triangle, sizeof triangle));
  }

  /// y = A x
  void multiply(const Vector& x, const Vector& y) const {
    const auto call = [&](auto routine, auto last) {
      check(routine(handle_.get(), plain, &one, id_.get(), x.id.get(), &zero, y.id.get(),
                    CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, last));
    };
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    call(cusparseSpMV, allocate(bytes).get());
  }

  /// One of the steps of a solve with the triangle.
  template <class Routine, class... Last>
  void on_triangle(Routine routine, const Vector& rhs, const Vector& x, Last... last) const {
    check(routine(handle_.get(), plain, &one, id_.get(), rhs.id.get(), x.id.get(), CUDA_R_64F,
                  CUSPARSE_SPSV_ALG_DEFAULT, solver_.get(), last...));
  }

  std::shared_ptr<void> workspace(const Vector& rhs, const Vector& x) const {
    std::size_t bytes = 0;
    on_triangle(cusparseSpSV_bufferSize, rhs, x, &bytes);
    return allocate(bytes);
  }

 private:
  std::shared_ptr<cusparseContext> handle_ = make<cusparseContext>(cusparseCreate, cusparseDestroy);
  std::shared_ptr<int> row_ptr_;
  std::shared_ptr<int> col_ind_;
  std::shared_ptr<double> values_;
  std::shared_ptr<cusparseSpMatDescr> id_;
  std::shared_ptr<cusparseSpSVDescr> solver_ =
      make<cusparseSpSVDescr>(cusparseSpSV_createDescr, cusparseSpSV_destroyDescr);
};

/// With each row divided by its diagonal entry.
Matrix scaled(Matrix a) {
  for (int row = 0; row + 1 < static_cast<int>(a.row_ptr.size()); ++row) {
    double diagonal = 0;
    for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k)
      diagonal += a.col_ind[k] == row ? a.values[k] : 0;
    for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) a.values[k] /= diagonal;
  }
  return a;
}

}  // namespace

Solution solve(const Matrix& a, const std::vector<double>& rhs, double tolerance) {
  const int n = static_cast<int>(rhs.size());
  const auto blas = make<cublasContext>(cublasCreate, cublasDestroy);
  const auto dot = [&](const Vector& u, const Vector& v) {
    double result = 0;
    check(cublasDdot(blas.get(), n, u.data(), 1, v.data(), 1, &result));
    return result;
  };
  const auto add = [&](double factor, const Vector& u, const Vector& to) {
    check(cublasDaxpy(blas.get(), n, &factor, u.data(), 1, to.data(), 1));
  };
  Solution solution{std::vector<double>(n)};
  const Vector x(solution.x), r(rhs), z(solution.x), p(solution.x), q(solution.x);

  // M = (D + L) D^-1 (D + U)
  const Operator lower(a, CUSPARSE_FILL_MODE_LOWER), upper(scaled(a), CUSPARSE_FILL_MODE_UPPER);
  const auto lower_buffer = lower.workspace(r, q);
  const auto upper_buffer = upper.workspace(q, z);
  lower.on_triangle(cusparseSpSV_analysis, r, q, lower_buffer.get());
  upper.on_triangle(cusparseSpSV_analysis, q, z, upper_buffer.get());

  const double enough = tolerance * tolerance * dot(r, r);
  for (double last_rho = 1; dot(r, r) > enough && solution.iterations < 100;
       ++solution.iterations) {
    lower.on_triangle(cusparseSpSV_solve, r, q);
    upper.on_triangle(cusparseSpSV_solve, q, z);
    const double rho = dot(r, z);
    const double beta = rho / last_rho;
    check(cublasDscal(blas.get(), n, &beta, p.data(), 1));
    add(1, z, p);
    lower.multiply(p, q);
    const double alpha = rho / dot(p, q);
    add(alpha, p, x);
    add(-alpha, q, r);
    last_rho = rho;
  }
  check(cudaMemcpy(solution.x.data(), x.data(), n * sizeof(double), cudaMemcpyDeviceToHost));
  return solution;
}
