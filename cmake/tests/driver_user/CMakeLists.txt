# A project whose checks link the driver, and whose other tests are simulated.
cmake_minimum_required(VERSION 3.22)
project(driver_user LANGUAGES CXX CUDA)
find_package(warpcheck REQUIRED COMPONENTS simulate_tests)

enable_testing()
warpcheck_add_test(checks SOURCES subject.cpp LIBRARIES CUDA::cuda_driver)
