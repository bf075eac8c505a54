cmake_minimum_required(VERSION 3.22)
project(flow LANGUAGES CXX CUDA)

# The project's own library, which knows nothing of warpcheck.
add_library(flow block_matrix.cu)

set(WARPCHECK_GIT_URL "" CACHE STRING "Fetch warpcheck from here, instead of finding it installed")
set(WARPCHECK_GIT_TAG main CACHE STRING "The commit, tag or branch to fetch")
if(WARPCHECK_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(warpcheck GIT_REPOSITORY "${WARPCHECK_GIT_URL}" GIT_TAG "${WARPCHECK_GIT_TAG}")
  FetchContent_MakeAvailable(warpcheck)
else()
  find_package(warpcheck 0.1 REQUIRED)
endif()

enable_testing()
warpcheck_add_test(flow_checks SOURCES subjects.cpp LIBRARIES flow CASES cases)
