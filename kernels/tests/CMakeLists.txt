warpcheck_test_program(kernels_test
  SOURCES common_promises_test.cpp dilu_test.cpp ilu0_test.cpp jacobi_test.cpp
    memory_test.cpp products_test.cpp sparse_results_test.cpp spmv_test.cpp substitution_test.cpp
    tridiagonal_test.cpp vectors_test.cpp
  LIBRARIES warpcheck::kernels)
warpcheck_test_program(kernels_cusparse_test
  SOURCES cusparse_test.cpp
  LIBRARIES warpcheck::kernels_cusparse)

warpcheck_test_program(old_cusparse_test
  SOURCES old_cusparse_test.cpp
  LIBRARIES warpcheck::kernels_cusparse)
warpcheck_unit_test(second_gpu_test SOURCES second_gpu_test.cpp LIBRARIES warpcheck::kernels)

# The tests "at scale", and those of cuSPARSE, are for a GPU: ci/gpu runs both programs whole.
add_test(NAME kernels_test COMMAND kernels_test --gtest_filter=-*AtScale.*)
add_test(NAME old_cusparse_test COMMAND old_cusparse_test)
set_tests_properties(kernels_test old_cusparse_test PROPERTIES
  LABELS sim
  TIMEOUT 600
  ENVIRONMENT "LD_PRELOAD=$<TARGET_FILE:warpcheck_simulator>;WARPCHECK_DEVICE=sim;WARPCHECK_STRICT=1"
  FAIL_REGULAR_EXPRESSION "finding\t;cannot be preloaded")
