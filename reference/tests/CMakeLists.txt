warpcheck_unit_test(reference_tests
  SOURCES
    dilu_test.cpp
    ilu0_bound_test.cpp
    ilu0_test.cpp
    jacobi_test.cpp
    spmv_test.cpp
    tridiagonal_bound_test.cpp
    tridiagonal_test.cpp
  LIBRARIES warpcheck_reference)
