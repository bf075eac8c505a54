# The harness knows no operation, so these tests borrow those of properties/.
warpcheck_unit_test(engine_test
  SOURCES case_file_test.cpp files_test.cpp number_test.cpp picture_test.cpp prepare_test.cpp
    progress_test.cpp shrink_test.cpp verdict_test.cpp
  LIBRARIES warpcheck::warpcheck warpcheck_internals)
target_include_directories(engine_test PRIVATE ../../properties)

warpcheck_unit_test(gtest_test SOURCES gtest_test.cpp LIBRARIES warpcheck::warpcheck)

add_subdirectory(programs)
warpcheck_unit_test(command_test
  SOURCES command_test.cpp compile_test.cpp ctest_test.cpp finding_fields_test.cpp judged_test.cpp
    large_code_test.cpp models_test.cpp report_test.cpp run_test.cpp setup_test.cpp simulation_test.cpp
    unruly_test.cpp)
target_compile_definitions(command_test PRIVATE
  WARPCHECK_NVCC="${CMAKE_CUDA_COMPILER}" WARPCHECK_CTEST="${CMAKE_CTEST_COMMAND}")
warpcheck_give_path(WARPCHECK_TESTS_SOURCE "${CMAKE_CURRENT_SOURCE_DIR}"
  case_file_test.cpp command_test.cpp large_code_test.cpp models_test.cpp prepare_test.cpp report_test.cpp)
warpcheck_give_path(WARPCHECK_UNRULY_SCRIPT "${CMAKE_CURRENT_BINARY_DIR}/programs/unruly_checks_tests.cmake"
  ctest_test.cpp)
add_dependencies(command_test
  warpcheck_command warpcheck_module_reported warpcheck_module_unruly unruly_checks old_cards_checks
  warpcheck_module_calls_cusparse large_code no_kernel old_driver own_main reused_address
  scale scale_static unmapping_card)
set_tests_properties(Reports.TheBrowserFindsTheMapAndTheFailure Reports.JunitHasACaseForEachResult
  PROPERTIES SKIP_REGULAR_EXPRESSION "run ci/setup reports")
