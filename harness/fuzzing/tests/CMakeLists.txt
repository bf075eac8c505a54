warpcheck_add_module(rare_faults SOURCES rare_faults.cu DIRECTORY "${WARPCHECK_TEST_DIR}")
# One file in three versions, as the commits of a pull request would leave it.
foreach(version IN ITEMS original moved edited)
  warpcheck_add_module(small_${version} SOURCES small_kernels.cu DIRECTORY "${WARPCHECK_TEST_DIR}")
  string(TOUPPER ${version} macro)
  target_compile_definitions(warpcheck_module_small_${version} PRIVATE ${macro})
  warpcheck_names_own_sources(warpcheck_module_small_${version})
endforeach()

warpcheck_unit_test(fuzzing_test
  SOURCES coverage_test.cpp fuzz_test.cpp mutate_test.cpp shard_test.cpp)
target_include_directories(fuzzing_test PRIVATE ../..)
target_compile_definitions(fuzzing_test PRIVATE
  WARPCHECK_SMALL_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/small_kernels.cu")
add_dependencies(fuzzing_test warpcheck_command warpcheck_module_rare_faults
  warpcheck_module_small_original warpcheck_module_small_moved warpcheck_module_small_edited)
