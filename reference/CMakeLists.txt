add_library(warpcheck_reference STATIC
  src/block_matrix.cpp
  src/block_tridiagonal.cpp
  src/exact_zero.cpp
  src/ilu0_factors.cpp
  src/ilu0_pattern.cpp
  src/ilu0_rounding.cpp
  src/pivot_block.cpp
  src/preconditioner.cpp
  src/products.cpp
  src/real_form.cpp
  src/sparse_results.cpp
  src/tridiagonal.cpp
  src/tridiagonal_pivoting.cpp)
target_include_directories(warpcheck_reference PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(warpcheck_reference PRIVATE "$<BUILD_INTERFACE:Eigen3::Eigen>")
# Renamed, so that the linker cannot mix it with another build of Eigen in a user's program.
target_compile_definitions(warpcheck_reference PRIVATE Eigen=warpcheck_eigen)
# long double has no vector instructions, so these only save build time.
target_compile_definitions(warpcheck_reference PRIVATE EIGEN_DONT_VECTORIZE)
target_compile_options(warpcheck_reference PRIVATE "$<${WARPCHECK_OPTIMIZED}:-O2>")
target_precompile_headers(warpcheck_reference PRIVATE <Eigen/Core> <vector>)

if(WARPCHECK_BUILD_TESTS)
  add_subdirectory(tests)
endif()
