// Small problems for the scenarios of cuSPARSE and cuBLAS. Their clean programs run on a GPU too,
// against the real libraries.
#pragma once

#include <cublas_v2.h>
#include <cusparse.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "../scenarios/scenario.cuh"

/// Unlike EXPECT it goes on, so that one run shows every status that differs.
#define STATUS(wanted, ...) note_status((wanted), (__VA_ARGS__), #__VA_ARGS__)
#define OK(...) EXPECT(static_cast<int>(__VA_ARGS__) == 0)

inline bool statuses_differ = false;

template <class Status>
void note_status(Status wanted, Status given, const char* call) {
  if (given != wanted) std::printf("%s gives %d, not %d\n", call, given, wanted);
  std::fflush(stdout);
  statuses_differ = statuses_differ || given != wanted;
}

/// Destroys a handle or a descriptor.
template <class Handle, auto destroy>
struct Owned {
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { destroy(handle); }
  operator Handle() const { return handle; }

  Handle handle = nullptr;
};

template <class Handle, auto create, auto destroy>
struct Created : Owned<Handle, destroy> {
  Created() { OK(create(&this->handle)); }
};

using Blas = Created<cublasHandle_t, cublasCreate, cublasDestroy>;
using Sparse = Created<cusparseHandle_t, cusparseCreate, cusparseDestroy>;
using Properties = Created<cusparseMatDescr_t, cusparseCreateMatDescr, cusparseDestroyMatDescr>;
using Solver = Created<cusparseSpSVDescr_t, cusparseSpSV_createDescr, cusparseSpSV_destroyDescr>;
using Descriptor = Owned<cusparseSpMatDescr_t, cusparseDestroySpMat>;
using Bytes = DeviceArray<char>;
using Doubles = DeviceArray<double>;

constexpr auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr auto transposed = CUSPARSE_OPERATION_TRANSPOSE;
constexpr auto from_0 = CUSPARSE_INDEX_BASE_ZERO;
constexpr auto by_rows = CUSPARSE_DIRECTION_ROW;
constexpr auto levels = CUSPARSE_SOLVE_POLICY_USE_LEVEL;

template <class T>
constexpr cudaDataType type_of = sizeof(T) == 8 ? CUDA_R_64F : CUDA_R_32F;
template <class Index>
constexpr cusparseIndexType_t index_of =
    sizeof(Index) == 8 ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;

template <class T, class ForFloat, class ForDouble>
auto form_for(ForFloat for_float, ForDouble for_double) {
  if constexpr (sizeof(T) == 4) {
    return for_float;
  } else {
    return for_double;
  }
}

template <class T>
struct Array : DeviceArray<T> {
  using DeviceArray<T>::DeviceArray;
  Array(std::initializer_list<T> given) : DeviceArray<T>(std::vector<T>(given)) {}

  bool holds(const std::vector<double>& wanted) const {
    const std::vector<T> got = this->values();
    return std::equal(got.begin(), got.end(), wanted.begin(), wanted.end(), [](double a, double b) {
      return std::abs(a - b) <= (sizeof(T) == 4 ? 1e-5 : 1e-13) * (1 + std::abs(b));
    });
  }
};

template <class T>
struct Vector : Array<T> {
  Vector(std::initializer_list<T> given) : Array<T>(given) { describe(given.size()); }
  /// Undefined, and perhaps shorter than it says.
  Vector(int stored, int said) : Array<T>(static_cast<size_t>(stored)) { describe(said); }

  void describe(int64_t size) {
    OK(cusparseCreateDnVec(&id.handle, size, this->get(), type_of<T>));
  }

  Owned<cusparseDnVecDescr_t, cusparseDestroyDnVec> id;
};

///  2 1 0
///  4 5 3
///  0 6 8
template <class T = double, class Index = int>
struct Matrix {
  explicit Matrix(Index last_column = 2) : col_ind{0, 1, 0, 1, 2, 1, last_column} {
    OK(cusparseCreateCsr(&id.handle, 3, 3, 7, row_ptr, col_ind, values, index_of<Index>,
                         index_of<Index>, from_0, type_of<T>));
  }

  void use_triangle(cusparseFillMode_t fill,
                    cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT) const {
    OK(cusparseSpMatSetAttribute(id, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
    OK(cusparseSpMatSetAttribute(id, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
  }

  Array<Index> row_ptr{0, 2, 5, 7};
  Array<Index> col_ind;
  Array<T> values{2, 1, 4, 5, 3, 6, 8};
  Descriptor id;
};

/// The calls of one generic routine share all arguments but their last.
template <class T>
struct Spmv {
  template <class Routine, class Last>
  cusparseStatus_t call(Routine routine, Last last) const {
    return routine(handle, operation, &alpha, a, x.id, &beta, y.id, type_of<T>,
                   CUSPARSE_SPMV_ALG_DEFAULT, last);
  }

  size_t bytes() const {
    size_t size = 0;
    OK(call(cusparseSpMV_bufferSize, &size));
    return std::max<size_t>(size, 1);
  }

  void run() const { OK(call(cusparseSpMV, Bytes(bytes()).get())); }

  cusparseHandle_t handle;
  cusparseSpMatDescr_t a;
  const Vector<T>& x;
  const Vector<T>& y;
  T alpha = 1;
  T beta = 0;
  cusparseOperation_t operation = plain;
};

template <class T>
struct Spsv {
  template <class Routine, class... Last>
  cusparseStatus_t call(Routine routine, Last... last) const {
    return routine(handle, operation, &alpha, a, rhs.id, x.id, type_of<T>,
                   CUSPARSE_SPSV_ALG_DEFAULT, solver, last...);
  }

  size_t bytes() const {
    size_t size = 0;
    OK(call(cusparseSpSV_bufferSize, &size));
    return size;
  }

  cusparseHandle_t handle;
  cusparseSpMatDescr_t a;
  const Vector<T>& rhs;
  const Vector<T>& x;
  T alpha = 1;
  cusparseOperation_t operation = plain;
  Solver solver{};
};
