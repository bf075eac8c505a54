cmake_minimum_required(VERSION 3.22)
project(solver LANGUAGES CXX)

find_package(warpcheck REQUIRED COMPONENTS simulate_tests)

find_package(CUDAToolkit REQUIRED)
add_library(solver solver.cpp)
target_compile_features(solver PUBLIC cxx_std_17)
target_link_libraries(solver PUBLIC CUDA::cudart CUDA::cusparse CUDA::cublas)

enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)
add_executable(solver_test solver_test.cpp)
target_link_libraries(solver_test PRIVATE solver GTest::gtest_main)
gtest_discover_tests(solver_test)
