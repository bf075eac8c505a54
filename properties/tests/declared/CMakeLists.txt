# Operations that are declared as a user would declare them.

warpcheck_add_module(declared_operations DIRECTORY "${WARPCHECK_TEST_DIR}" SOURCES
  colouring.cu diagonal.cu halo.cu variants.cu wells.cu)
warpcheck_add_module(bad_declarations DIRECTORY "${WARPCHECK_TEST_DIR}" SOURCES bad_declarations.cpp)
foreach(module IN ITEMS declared_operations bad_declarations)
  target_compile_options(warpcheck_module_${module} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-O0>" "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-O1>")
endforeach()

warpcheck_unit_test(declared_test SOURCES declared_test.cpp)
target_include_directories(declared_test PRIVATE ../../../harness)
warpcheck_give_path(WARPCHECK_FROZEN_CASES "${PROJECT_SOURCE_DIR}/harness/tests/format_1" declared_test.cpp)
add_dependencies(declared_test
  warpcheck_command warpcheck_module_declared_operations warpcheck_module_bad_declarations)
