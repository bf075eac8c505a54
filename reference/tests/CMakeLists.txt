warpcheck_unit_test(reference_tests
  SOURCES
    block_tridiagonal_test.cpp
    dilu_test.cpp
    eigen_witness_test.cpp
    ilu0_bound_test.cpp
    ilu0_test.cpp
    jacobi_test.cpp
    lu_sgs_test.cpp
    spmv_test.cpp
    sums_test.cpp
    tridiagonal_bound_test.cpp
    tridiagonal_test.cpp
  LIBRARIES warpcheck_reference Eigen3::Eigen)
set_source_files_properties(eigen_witness_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
