#include "descriptors.hpp"

#include <array>
#include <cstring>

namespace warpcheck::models {
namespace {

struct Handle : Context {
  Handle() : Context{"cuSPARSE"} {}
};

Handle& handle_of(cusparseHandle_t handle) { return object<Handle>(handle, "handle"); }

void get_version(cusparseHandle_t handle, int* version) {
  handle_of(handle);
  at(version) = CUSPARSE_VERSION;
}

void get_property(libraryPropertyType type, int* value) {
  require(type <= PATCH_LEVEL);
  at(value) = std::array{CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH}[type];
}

/// Programs match some of these sentences, so they are the real library's.
template <bool as_sentence>
const char* describe(cusparseStatus_t status) {
  constexpr std::pair<const char*, const char*> texts[] = {
      {"CUSPARSE_STATUS_SUCCESS", "success"},
      {"CUSPARSE_STATUS_NOT_INITIALIZED", "initialization error"},
      {"CUSPARSE_STATUS_ALLOC_FAILED", "out of memory"},
      {"CUSPARSE_STATUS_INVALID_VALUE", "invalid value"},
      {"CUSPARSE_STATUS_ARCH_MISMATCH", "architecture mismatch"},
      {"CUSPARSE_STATUS_MAPPING_ERROR", "texture memory mapping error"},
      {"CUSPARSE_STATUS_EXECUTION_FAILED", "kernel launch failure"},
      {"CUSPARSE_STATUS_INTERNAL_ERROR", "internal error"},
      {"CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED", "matrix type not supported"},
      {"CUSPARSE_STATUS_ZERO_PIVOT", "zero pivot"},
      {"CUSPARSE_STATUS_NOT_SUPPORTED", "operation not supported"},
      {"CUSPARSE_STATUS_INSUFFICIENT_RESOURCES", "insufficient resources"}};
  if (static_cast<std::size_t>(status) >= std::size(texts)) return "unrecognized error code";
  return as_sentence ? texts[status].second : texts[status].first;
}

void set_stream(cusparseHandle_t handle, cudaStream_t stream) { handle_of(handle).stream = stream; }
void get_stream(cusparseHandle_t handle, cudaStream_t* stream) {
  at(stream) = handle_of(handle).stream;
}

void set_pointer_mode(cusparseHandle_t handle, cusparsePointerMode_t mode) {
  require(mode == CUSPARSE_POINTER_MODE_HOST || mode == CUSPARSE_POINTER_MODE_DEVICE);
  handle_of(handle).scalars_on_device = mode == CUSPARSE_POINTER_MODE_DEVICE;
}

void get_pointer_mode(cusparseHandle_t handle, cusparsePointerMode_t* mode) {
  at(mode) = static_cast<cusparsePointerMode_t>(handle_of(handle).scalars_on_device);
}

template <auto member, unsigned choices>
constexpr auto setter = [](cusparseMatDescr_t descriptor, auto value) {
  require(static_cast<unsigned>(value) < choices);
  object<Properties>(descriptor, "descrA", Refusal::not_initialized).*member = value;
};

template <auto member>
constexpr auto getter =
    [](cusparseMatDescr_t descriptor) { return object<Properties>(descriptor, "descrA").*member; };

Indices indices(const void* data, cusparseIndexType_t type) {
  require(type == CUSPARSE_INDEX_32I || type == CUSPARSE_INDEX_64I, Refusal::not_supported);
  return {data, type == CUSPARSE_INDEX_64I};
}

template <cusparseFormat_t format>
constexpr auto create_blocks =
    [](auto** descriptor, int64_t rows, int64_t cols, int64_t blocks, int64_t n_var, int64_t n_eqn,
       const void* row_ptr, const void* col_ind, const void* values, cusparseIndexType_t of_row_ptr,
       cusparseIndexType_t of_col_ind, cusparseIndexBase_t base, cudaDataType type,
       cusparseOrder_t order) {
      require(rows >= 0 && cols >= 0 && blocks >= 0 && n_var > 0 && n_eqn > 0 &&
              base <= CUSPARSE_INDEX_BASE_ONE);
      require(n_var == n_eqn &&
              static_cast<double>(blocks) <= static_cast<double>(rows) * static_cast<double>(cols));
      require(of_row_ptr == of_col_ind, Refusal::not_supported);
      constexpr bool by_columns = format == CUSPARSE_FORMAT_CSC;
      const Sparse stored{.block_rows = by_columns ? cols : rows,
                          .block_cols = by_columns ? rows : cols,
                          .blocks = blocks,
                          .row_ptr = indices(row_ptr, of_row_ptr),
                          .col_ind = indices(col_ind, of_col_ind),
                          .values = {values, is_double(type)},
                          .base = static_cast<int>(base),
                          .n_var = static_cast<int>(n_var),
                          .n_eqn = static_cast<int>(n_eqn),
                          .column_major = order == CUSPARSE_ORDER_COL,
                          .is_coo = format == CUSPARSE_FORMAT_COO,
                          .is_transposed = by_columns};
      create(descriptor, SparseMatrix{stored, format});
    };

template <cusparseFormat_t format>
constexpr auto create_compressed =
    [](auto** descriptor, int64_t rows, int64_t cols, int64_t entries, auto... rest) {
      create_blocks<format>(descriptor, rows, cols, entries, 1, 1, rest..., CUSPARSE_ORDER_ROW);
    };

constexpr auto create_coo = [](auto** descriptor, int64_t rows, int64_t cols, int64_t entries,
                               const void* row_ind, const void* col_ind, const void* values,
                               cusparseIndexType_t type, auto... rest) {
  create_compressed<CUSPARSE_FORMAT_COO>(descriptor, rows, cols, entries, row_ind, col_ind, values,
                                         type, type, rest...);
};

SparseMatrix& matrix_of(const void* descriptor) {
  return object<SparseMatrix>(descriptor, "spMatDescr");
}

template <cusparseFormat_t format>
void set_pointers(cusparseSpMatDescr_t descriptor, void* row_ptr, void* col_ind, void* values) {
  SparseMatrix& matrix = matrix_of(descriptor);
  require(matrix.format == format);
  matrix.stored.row_ptr.data = row_ptr;
  matrix.stored.col_ind.data = col_ind;
  matrix.stored.values.data = values;
}

void get_size(const void* descriptor, int64_t* rows, int64_t* cols, int64_t* entries) {
  const Sparse& a = matrix_of(descriptor).stored;
  at(rows) = a.is_transposed ? a.block_cols : a.block_rows;
  at(cols) = a.is_transposed ? a.block_rows : a.block_cols;
  at(entries) = a.blocks;
}

void get_format(const void* descriptor, cusparseFormat_t* format) {
  at(format) = matrix_of(descriptor).format;
}

void get_base(const void* descriptor, cusparseIndexBase_t* base) {
  at(base) = static_cast<cusparseIndexBase_t>(matrix_of(descriptor).stored.base);
}

cudaDataType type_of(Values values) { return values.is_wide ? CUDA_R_64F : CUDA_R_32F; }

constexpr auto get_csr = [](const void* descriptor, int64_t* rows, int64_t* cols, int64_t* entries,
                            auto** row_ptr, auto** col_ind, auto** values,
                            cusparseIndexType_t* of_row_ptr, cusparseIndexType_t* of_col_ind,
                            cusparseIndexBase_t* base, cudaDataType* type) {
  require(matrix_of(descriptor).format == CUSPARSE_FORMAT_CSR);
  const Sparse& a = matrix_of(descriptor).stored;
  get_size(descriptor, rows, cols, entries);
  get_base(descriptor, base);
  at(row_ptr) = a.row_ptr.data;
  at(col_ind) = a.col_ind.data;
  at(values) = a.values.data;
  at(of_row_ptr) = a.row_ptr.is_wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
  at(of_col_ind) = a.col_ind.is_wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
  at(type) = type_of(a.values);
};

void* attribute_of(const void* descriptor, cusparseSpMatAttribute_t attribute, const void* data,
                   std::size_t bytes) {
  Properties& properties = matrix_of(descriptor).properties;
  require(data != nullptr && bytes == sizeof properties.fill &&
          attribute <= CUSPARSE_SPMAT_DIAG_TYPE);
  return attribute == CUSPARSE_SPMAT_FILL_MODE ? static_cast<void*>(&properties.fill)
                                               : &properties.diagonal;
}

void set_attribute(const void* descriptor, cusparseSpMatAttribute_t attribute, void* data,
                   std::size_t bytes) {
  std::memcpy(attribute_of(descriptor, attribute, data, bytes), data, bytes);
}

void get_attribute(const void* descriptor, cusparseSpMatAttribute_t attribute, void* data,
                   std::size_t bytes) {
  std::memcpy(data, attribute_of(descriptor, attribute, data, bytes), bytes);
}

constexpr auto create_vector = [](auto** descriptor, int64_t size, const void* values,
                                  cudaDataType type) {
  require(size >= 0);
  create(descriptor, DenseVector{{{values, is_double(type)}, size}});
};

constexpr auto get_vector = [](const void* descriptor, int64_t* size, auto** values,
                               cudaDataType* type) {
  const Dense& vector = object<DenseVector>(descriptor, "dnVecDescr");
  at(size) = vector.rows;
  at(values) = vector.values.data;
  at(type) = type_of(vector.values);
};

constexpr auto create_dense = [](auto** descriptor, int64_t rows, int64_t cols, int64_t ld,
                                 const void* values, cudaDataType type, cusparseOrder_t order) {
  const bool by_rows = order == CUSPARSE_ORDER_ROW;
  require(rows >= 0 && cols >= 0 && ld >= (by_rows ? cols : rows));
  create(descriptor,
         DenseMatrix{{{values, is_double(type)}, rows, cols, by_rows ? ld : 1, by_rows ? 1 : ld}});
};

Values& values_in(Dense& dense) { return dense.values; }
Values& values_in(SparseMatrix& matrix) { return matrix.stored.values; }

template <class Object>
constexpr auto get_values = [](const void* descriptor, auto** values) {
  at(values) = values_in(object<Object>(descriptor, "the descriptor")).data;
};

template <class Object>
void set_values(const void* descriptor, void* values) {
  values_in(object<Object>(descriptor, "the descriptor")).data = values;
}

}  // namespace

template <>
cusparseStatus_t status_of(Refusal refusal) {
  constexpr cusparseStatus_t statuses[] = {
      CUSPARSE_STATUS_NOT_INITIALIZED,        CUSPARSE_STATUS_INVALID_VALUE,
      CUSPARSE_STATUS_NOT_SUPPORTED,          CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
      CUSPARSE_STATUS_INSUFFICIENT_RESOURCES, CUSPARSE_STATUS_ZERO_PIVOT,
      CUSPARSE_STATUS_EXECUTION_FAILED};
  return statuses[static_cast<int>(refusal)];
}

Sparse SparseMatrix::after(cusparseOperation_t operation) const {
  Sparse operand = stored;
  operand.is_transposed = stored.is_transposed != transposes(operation);
  operand.offsets_span_all = true;
  return operand;
}

const Context& context(cusparseHandle_t handle) { return handle_of(handle); }

Sparse legacy_matrix(const Properties& properties, cusparseDirection_t direction, int block_rows,
                     int block_cols, int blocks, int block_size, Values values, const int* row_ptr,
                     const int* col_ind) {
  require(properties.type == CUSPARSE_MATRIX_TYPE_GENERAL, Refusal::type_not_supported);
  require(block_rows >= 0 && block_cols >= 0 && blocks >= 0 && block_size > 0 &&
          direction <= CUSPARSE_DIRECTION_COLUMN);
  return {block_rows,
          block_cols,
          blocks,
          row_ptr,
          col_ind,
          values,
          static_cast<int>(properties.base),
          block_size,
          block_size,
          direction == CUSPARSE_DIRECTION_COLUMN};
}

Sparse use(const Sparse& matrix, char letter) {
  constexpr const char* names[][3] = {{"A's offsets", "A's indices", "A's values"},
                                      {"B's offsets", "B's indices", "B's values"},
                                      {"C's offsets", "C's indices", "C's values"}};
  const auto [offsets, indices, values] = names[letter - 'A'];
  const int64_t offset_count = matrix.block_rows > 0 ? matrix.block_rows + 1 : 0;
  use(matrix.is_coo ? indices : offsets, matrix.row_ptr,
      matrix.is_coo ? matrix.blocks : offset_count);
  use(indices, matrix.col_ind, matrix.blocks);
  use(values, matrix.values, matrix.entries());
  Sparse named = matrix;
  named.letter = letter;
  return named;
}

bool is_double(cudaDataType type) {
  if (type != CUDA_R_32F && type != CUDA_R_64F)
    host().report_lack("every type but float and double");
  return type == CUDA_R_64F;
}

bool transposes(cusparseOperation_t operation) {
  require(operation <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  return operation != CUSPARSE_OPERATION_NON_TRANSPOSE;
}

/// Beside a routine, its form for a descriptor of constant data.
#define WARPCHECK_AND_CONST(before, after, ...) \
  WARPCHECK_MODEL(before##after, __VA_ARGS__), WARPCHECK_MODEL(before##Const##after, __VA_ARGS__)

Models descriptor_models() {
  return {
      WARPCHECK_MODEL(cusparseCreate, creator<Handle>),
      WARPCHECK_MODEL(cusparseDestroy, destroyer<Handle>),
      WARPCHECK_MODEL(cusparseGetVersion, get_version),
      WARPCHECK_MODEL(cusparseGetProperty, get_property),
      WARPCHECK_MODEL(cusparseGetErrorName, describe<false>),
      WARPCHECK_MODEL(cusparseGetErrorString, describe<true>),
      WARPCHECK_MODEL(cusparseSetStream, set_stream),
      WARPCHECK_MODEL(cusparseGetStream, get_stream),
      WARPCHECK_MODEL(cusparseSetPointerMode, set_pointer_mode),
      WARPCHECK_MODEL(cusparseGetPointerMode, get_pointer_mode),
      WARPCHECK_MODEL(cusparseCreateMatDescr, creator<Properties>),
      WARPCHECK_MODEL(cusparseDestroyMatDescr, destroyer<Properties>),
      WARPCHECK_MODEL(cusparseSetMatType, setter<&Properties::type, 4>),
      WARPCHECK_MODEL(cusparseSetMatFillMode, setter<&Properties::fill, 2>),
      WARPCHECK_MODEL(cusparseSetMatDiagType, setter<&Properties::diagonal, 2>),
      WARPCHECK_MODEL(cusparseSetMatIndexBase, setter<&Properties::base, 2>),
      WARPCHECK_MODEL(cusparseGetMatType, getter<&Properties::type>),
      WARPCHECK_MODEL(cusparseGetMatFillMode, getter<&Properties::fill>),
      WARPCHECK_MODEL(cusparseGetMatDiagType, getter<&Properties::diagonal>),
      WARPCHECK_MODEL(cusparseGetMatIndexBase, getter<&Properties::base>),
      WARPCHECK_AND_CONST(cusparseCreate, Csr, create_compressed<CUSPARSE_FORMAT_CSR>),
      WARPCHECK_AND_CONST(cusparseCreate, Csc, create_compressed<CUSPARSE_FORMAT_CSC>),
      WARPCHECK_AND_CONST(cusparseCreate, Coo, create_coo),
#if CUSPARSE_VERSION >= 12100
      WARPCHECK_AND_CONST(cusparseCreate, Bsr, create_blocks<CUSPARSE_FORMAT_BSR>),
#endif
      WARPCHECK_MODEL(cusparseDestroySpMat, destroyer<SparseMatrix>),
      WARPCHECK_MODEL(cusparseCsrSetPointers, set_pointers<CUSPARSE_FORMAT_CSR>),
      WARPCHECK_MODEL(cusparseCscSetPointers, set_pointers<CUSPARSE_FORMAT_CSC>),
      WARPCHECK_MODEL(cusparseCooSetPointers, set_pointers<CUSPARSE_FORMAT_COO>),
      WARPCHECK_AND_CONST(cusparse, CsrGet, get_csr),
      WARPCHECK_MODEL(cusparseSpMatGetSize, get_size),
      WARPCHECK_MODEL(cusparseSpMatGetFormat, get_format),
      WARPCHECK_MODEL(cusparseSpMatGetIndexBase, get_base),
      WARPCHECK_AND_CONST(cusparse, SpMatGetValues, get_values<SparseMatrix>),
      WARPCHECK_MODEL(cusparseSpMatSetValues, set_values<SparseMatrix>),
      WARPCHECK_MODEL(cusparseSpMatGetAttribute, get_attribute),
      WARPCHECK_MODEL(cusparseSpMatSetAttribute, set_attribute),
      WARPCHECK_AND_CONST(cusparseCreate, DnVec, create_vector),
      WARPCHECK_MODEL(cusparseDestroyDnVec, destroyer<DenseVector>),
      WARPCHECK_AND_CONST(cusparse, DnVecGet, get_vector),
      WARPCHECK_AND_CONST(cusparse, DnVecGetValues, get_values<DenseVector>),
      WARPCHECK_MODEL(cusparseDnVecSetValues, set_values<DenseVector>),
      WARPCHECK_AND_CONST(cusparseCreate, DnMat, create_dense),
      WARPCHECK_MODEL(cusparseDestroyDnMat, destroyer<DenseMatrix>),
      WARPCHECK_AND_CONST(cusparse, DnMatGetValues, get_values<DenseMatrix>),
      WARPCHECK_MODEL(cusparseDnMatSetValues, set_values<DenseMatrix>),
  };
}

}  // namespace warpcheck::models
