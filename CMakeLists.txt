cmake_minimum_required(VERSION 3.22)

include(cmake/Defaults.cmake)
project(warpcheck VERSION 0.1.0 LANGUAGES CXX CUDA)
include(cmake/Targets.cmake)

add_subdirectory(kernels)
add_subdirectory(reference)
add_subdirectory(simulator)
add_subdirectory(properties)
if(WARPCHECK_BUILD_TESTS)
  add_subdirectory(regressions)
  add_subdirectory(benchmarks)
endif()
