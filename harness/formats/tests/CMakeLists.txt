warpcheck_unit_test(matrix_market_tests
  SOURCES matrix_market_errors_test.cpp matrix_market_forms_test.cpp
  LIBRARIES warpcheck::warpcheck warpcheck_internals ZLIB::ZLIB)

add_executable(matrix_market_benchmark matrix_market_benchmark.cpp)
target_link_libraries(matrix_market_benchmark PRIVATE warpcheck::warpcheck warpcheck_internals)
set_target_properties(matrix_market_benchmark PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${WARPCHECK_TEST_DIR}")
