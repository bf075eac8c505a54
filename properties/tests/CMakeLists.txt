warpcheck_unit_test(sweep_test SOURCES generators_test.cpp sweep_test.cpp
  LIBRARIES warpcheck::warpcheck warpcheck_internals)
target_include_directories(sweep_test PRIVATE ..)

# The shipped kernels, checked as a user's would be.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${WARPCHECK_TEST_DIR}")
warpcheck_add_test(shipped
  SOURCES ../subjects/products.cpp ../subjects/solvers.cpp ../subjects/cusparse.cpp
  LIBRARIES warpcheck::kernels warpcheck::kernels_cusparse)

warpcheck_add_test(modelled SOURCES models.cpp LIBRARIES warpcheck::kernels_cusparse)

add_subdirectory(declared)
add_subdirectory(subjects)
