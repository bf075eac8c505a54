// The product of two sparse matrices, in its steps. A step with no buffer only gives that buffer's
// size. The second buffer holds the product until it is copied.
#include <utility>

#include "descriptors.hpp"

namespace warpcheck::models {
namespace {

struct Progress {
  std::optional<Stamp> estimated;
  int64_t terms = 0;
  std::optional<Stamp> computed;
  Sparse product;
};

struct Call {
  std::size_t first_bytes() const { return with_stamp(sizeof(int64_t) * (1 + a.rows())); }
  std::size_t second_bytes() const {
    return with_stamp(sizeof(int64_t) * (a.rows() + 1 + 2 * progress.terms));
  }

  void require_estimate() const {
    if (!progress.estimated)
      misuse("spgemmDescr has had no cusparseSpGEMM_workEstimation with a buffer");
  }

  const Context& handle;
  Progress& progress;
  Values alpha;
  Sparse a;
  Sparse b;
  Sparse& c;
};

/// False if the caller only asks for the size.
bool has_room(std::size_t needed, std::size_t* size, const void* buffer) {
  if (buffer == nullptr) at(size) = needed;
  require(at(size) >= needed, Refusal::too_little_room);
  return buffer != nullptr;
}

void estimate_work(const Call& call, std::size_t* size, void* buffer) {
  if (!has_room(call.first_bytes(), size, buffer)) return;
  const Stamp stamp = call.handle.stamp_workspace("externalBuffer1", buffer, *size);
  call.handle.launch(count_terms, 1, use(call.a), use(call.b, 'B'), stamp.first + 1);
  call.progress = {stamp, call.handle.download(stamp.first + 1)};
}

void estimate_memory(const Call& call, float /*fraction*/, std::size_t* size, void* buffer,
                     std::size_t* second_size) {
  call.require_estimate();
  if (!has_room(call.first_bytes(), size, buffer)) return;
  call.handle.take_workspace("externalBuffer3", buffer, *size);
  at(second_size) = call.second_bytes();
}

void compute(const Call& call, std::size_t* size, void* buffer) {
  call.require_estimate();
  if (!has_room(call.second_bytes(), size, buffer)) return;
  const Stamp stamp = call.handle.stamp_workspace("externalBuffer2", buffer, *size);
  call.handle.check_workspace("externalBuffer1", *call.progress.estimated);
  int64_t* const row_ptr = stamp.first + 1;
  int64_t* const col_ind = row_ptr + call.a.rows() + 1;
  Sparse product{call.a.rows(), call.b.cols(), 0,
                 row_ptr,       col_ind,       {col_ind + call.progress.terms, true}};
  call.handle.launch(multiply_sparse, 1, use(call.a), use(call.b, 'B'), product);
  call.c.blocks = product.blocks = call.handle.download(row_ptr + call.a.rows());
  call.progress.computed = stamp;
  call.progress.product = product;
}

void copy(const Call& call) {
  if (!call.progress.computed)
    misuse("spgemmDescr has had no cusparseSpGEMM_compute with a buffer");
  call.handle.check_workspace("externalBuffer2", *call.progress.computed);
  call.handle.launch(copy_sparse, 1, call.handle.scalar("alpha", call.alpha), call.progress.product,
                     use(call.c, 'C'));
}

double value_of(const Context& handle, const Scalar& scalar) {
  const Values& pointer = scalar.on_device;
  if (pointer.data == nullptr) return scalar.value;
  return pointer.is_wide ? handle.download(static_cast<const double*>(pointer.data))
                         : handle.download(static_cast<const float*>(pointer.data));
}

template <auto step>
constexpr auto spgemm =
    [](cusparseHandle_t handle, cusparseOperation_t of_a, cusparseOperation_t of_b,
       const void* alpha, const void* left, const void* right, const void* beta, const void* result,
       cudaDataType type, cusparseSpGEMMAlg_t /*algorithm*/, const void* descriptor, auto... rest) {
      const Context& h = context(handle);
      const auto& a = object<SparseMatrix>(left, "matA");
      const auto& b = object<SparseMatrix>(right, "matB");
      auto& c = object<SparseMatrix>(result, "matC");
      require(alpha != nullptr);
      require(!transposes(of_a) && !transposes(of_b), Refusal::not_supported);
      require(a.cols() == b.rows() && c.rows() == a.rows() && c.cols() == b.cols());
      for (const SparseMatrix* const matrix : {&a, &b, &std::as_const(c)}) {
        require(matrix->format == CUSPARSE_FORMAT_CSR, Refusal::not_supported);
        if (matrix->stored.values.is_wide != is_double(type))
          misuse("a matrix is not of the computeType");
      }
      if (value_of(h, h.scalar("beta", {beta, is_double(type)})) != 0)
        host().report_lack("a beta other than 0");
      step(Call{h,
                object<Progress>(descriptor, "spgemmDescr"),
                {alpha, is_double(type)},
                a.after(of_a),
                b.after(of_b),
                c.stored},
           rest...);
    };

void count_products(const void* descriptor, int64_t* count) {
  at(count) = object<Progress>(descriptor, "spgemmDescr").terms;
}

}  // namespace

Models spgemm_models() {
  return {
      WARPCHECK_MODEL(cusparseSpGEMM_createDescr, creator<Progress>),
      WARPCHECK_MODEL(cusparseSpGEMM_destroyDescr, destroyer<Progress>),
      WARPCHECK_MODEL(cusparseSpGEMM_workEstimation, spgemm<estimate_work>),
      WARPCHECK_MODEL(cusparseSpGEMM_getNumProducts, count_products),
      WARPCHECK_MODEL(cusparseSpGEMM_estimateMemory, spgemm<estimate_memory>),
      WARPCHECK_MODEL(cusparseSpGEMM_compute, spgemm<compute>),
      WARPCHECK_MODEL(cusparseSpGEMM_copy, spgemm<copy>),
  };
}

}  // namespace warpcheck::models
