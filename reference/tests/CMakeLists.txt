warpcheck_unit_test(reference_tests
  SOURCES
    dilu_test.cpp
    eigen_witness_test.cpp
    ilu0_bound_test.cpp
    ilu0_test.cpp
    jacobi_test.cpp
    spmv_test.cpp
    tridiagonal_bound_test.cpp
    tridiagonal_test.cpp
  LIBRARIES warpcheck_reference Eigen3::Eigen)
set_source_files_properties(eigen_witness_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
