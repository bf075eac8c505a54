# The sources of the manual's snippets. check.sh holds the pages to them.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${WARPCHECK_TEST_DIR}/snippets")
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-O0>")

add_executable(solver kernels.cpp)
target_link_libraries(solver PRIVATE warpcheck::kernels)

add_executable(unit_tests matvec_test.cpp matvec.cu)
target_link_libraries(unit_tests PRIVATE warpcheck::warpcheck GTest::gtest_main)
warpcheck_make_simulatable(unit_tests)
configure_file(../../examples/cases/halo_point/case.json cases/halo_point/case.json COPYONLY)

warpcheck_add_module(own_operations DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  SOURCES formats.cpp halo.cu own_mathematics.cpp)

warpcheck_add_module(contract_calls DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" SOURCES contracts.cu)

add_executable(race_snippets races.cu)
warpcheck_make_simulatable(race_snippets)

add_executable(own_properties property_test.cpp)
target_link_libraries(own_properties PRIVATE warpcheck::warpcheck rapidcheck GTest::gtest_main)

add_test(NAME Docs.OperationSnippetsPass
  COMMAND warpcheck::command check $<TARGET_FILE:warpcheck_module_own_operations> --device sim)
add_test(NAME Docs.ContractSnippetsPass
  COMMAND warpcheck::command check $<TARGET_FILE:warpcheck_module_contract_calls> --device sim --skip-sweep
    --out contracts-out)
add_test(NAME Docs.OrderedSnippetsAreNoRace
  COMMAND warpcheck::command run --out ordered-out -- $<TARGET_FILE:race_snippets> correct)
add_test(NAME Docs.TheRacySnippetIsARace
  COMMAND warpcheck::command run --out racy-out -- $<TARGET_FILE:race_snippets> in_step)
set_tests_properties(Docs.TheRacySnippetIsARace PROPERTIES PASS_REGULAR_EXPRESSION "data-race.*in_step")
add_test(NAME Docs.GeneratorSnippetsPass
  COMMAND "${CMAKE_COMMAND}" -E env RC_PARAMS=seed=1 $<TARGET_FILE:own_properties>)
add_test(NAME Docs.KernelSnippetsGiveTheirResults COMMAND warpcheck::command run -- $<TARGET_FILE:solver>)
add_test(NAME Docs.SubjectSnippetsPass COMMAND unit_tests)
add_test(NAME Docs.SnippetsComeFromCompiledFiles
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" "${PROJECT_SOURCE_DIR}")
add_test(NAME Docs.AStraySnippetIsCaught COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_test.sh")
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS docs TIMEOUT 600)
