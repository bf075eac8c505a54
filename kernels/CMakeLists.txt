add_library(warpcheck_kernels STATIC
  memory/device_vector.cpp
  memory/error.cpp
  memory/span.cpp
  matrix/block_matrix.cpp
  matrix/validate.cu
  sparse/results.cu
  sparse/sorting.cu
  vectors/vectors.cu
  products/spmm.cu
  products/transposed.cu
  spmv/spmv_double.cu
  spmv/spmv_float.cu
  tridiagonal/tridiagonal.cu
  preconditioner/preconditioner.cpp
  jacobi/jacobi.cu
  block_tridiagonal/block_tridiagonal.cu
  ilu0/analysis.cu
  ilu0/ilu0_double.cu
  ilu0/ilu0_float.cu)
add_library(warpcheck::kernels ALIAS warpcheck_kernels)
target_include_directories(warpcheck_kernels
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_features(warpcheck_kernels PUBLIC cxx_std_17 INTERFACE "${WARPCHECK_CUDA_17}")
target_link_libraries(warpcheck_kernels PUBLIC CUDA::cudart)
warpcheck_names_own_sources(warpcheck_kernels)

if(NOT TARGET CUDA::cusparse AND NOT WARPCHECK_BUILD_HARNESS)
  return()
endif()
add_library(warpcheck_kernels_cusparse STATIC
  cusparse/handle.cpp
  cusparse/results.cpp
  cusparse/spmm.cpp
  cusparse/spmv.cpp
  cusparse/triangular.cpp
  cusparse/tridiagonal.cpp)
add_library(warpcheck::kernels_cusparse ALIAS warpcheck_kernels_cusparse)
target_include_directories(warpcheck_kernels_cusparse PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(warpcheck_kernels_cusparse PUBLIC warpcheck_kernels PRIVATE CUDA::cusparse)

# NVIDIA has marked block ILU0 and its solves for removal.
include(CheckCXXSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES CUDA::cusparse)
set(CMAKE_REQUIRED_DEFINITIONS -DDISABLE_CUSPARSE_DEPRECATED)
check_cxx_symbol_exists(cusparseDbsrilu02 cusparse.h WARPCHECK_HAVE_BSRILU02)
check_cxx_symbol_exists(cusparseDbsrsv2_solve cusparse.h WARPCHECK_HAVE_BSRSV2)
if(WARPCHECK_HAVE_BSRILU02 AND WARPCHECK_HAVE_BSRSV2)
  target_sources(warpcheck_kernels_cusparse PRIVATE cusparse/ilu0.cpp)
else()
  target_compile_definitions(warpcheck_kernels_cusparse PUBLIC WARPCHECK_NO_CUSPARSE_ILU0)
endif()

if(WARPCHECK_BUILD_TESTS)
  add_subdirectory(tests)
endif()
