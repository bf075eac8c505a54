# Measures the harness: correct kernels that it must pass, and faulty ones that it must catch.

warpcheck_add_module(correct_kernels DIRECTORY "${WARPCHECK_TEST_DIR}" SOURCES
  correct/dilu.cu correct/host.cpp correct/ilu0_levels.cu correct/ilu0_unscheduled.cu
  correct/jacobi.cu correct/spmv.cu correct/tridiagonal.cu)
warpcheck_add_module(faulty_kernels DIRECTORY "${WARPCHECK_TEST_DIR}" SOURCES
  faulty/block_tridiagonal.cu faulty/blocks.cpp faulty/by_design.cpp faulty/call_orders.cpp
  faulty/dilu.cu faulty/formats.cpp faulty/handover.cpp faulty/ilu0.cu faulty/jacobi.cu
  faulty/lifetimes.cpp faulty/products.cu faulty/sparse_results.cu faulty/spmv.cu
  faulty/substitution.cu faulty/tridiagonal.cu faulty/types.cpp faulty/vectors.cu)
foreach(module IN ITEMS correct_kernels faulty_kernels)
  target_compile_options(warpcheck_module_${module} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-O1>" "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-O0>")
endforeach()

warpcheck_test_program(subjects_test
  SOURCES by_design_test.cpp correct_test.cpp diagnosis_test.cpp handover_test.cpp
    layouts_test.cpp operations_test.cpp preconditioner_test.cpp sweep_test.cpp
  LIBRARIES warpcheck::warpcheck)
warpcheck_give_path(WARPCHECK_SUBJECTS_SOURCE "${CMAKE_CURRENT_SOURCE_DIR}" diagnosis_test.cpp)
add_dependencies(subjects_test
  warpcheck_simulator warpcheck_module_correct_kernels warpcheck_module_faulty_kernels)

gtest_add_tests(TARGET subjects_test TEST_LIST tests)
set_tests_properties(${tests} PROPERTIES LABELS sim SKIP_REGULAR_EXPRESSION "" TIMEOUT 600)
