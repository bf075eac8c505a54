# A project that wants the kernel library alone, and has no CUDA code of its own.
cmake_minimum_required(VERSION 3.22)
project(solver LANGUAGES CXX)

if(FETCH)
  include(FetchContent)
  FetchContent_Declare(warpcheck GIT_REPOSITORY "${WARPCHECK_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(warpcheck)
else()
  find_package(warpcheck ${WANTED} REQUIRED)
  # As a second folder of the project would.
  find_package(warpcheck REQUIRED)
endif()

add_executable(solver ../../../docs/snippets/kernels.cpp)
target_link_libraries(solver PRIVATE warpcheck::kernels)

if(WITH_CHECKS)
  warpcheck_add_test(checks SOURCES ../../../examples/subjects.cpp)
endif()
