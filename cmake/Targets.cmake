# Settings shared by the project's own targets. None of them is exported.

# The build tree is laid out like an installed prefix, and can be moved to another machine. The
# empty expression keeps a generator of several configurations from adding a folder for each.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin$<0:>")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(WARPCHECK_MODULE_DIR "${PROJECT_BINARY_DIR}/lib/warpcheck$<0:>")
set(WARPCHECK_TEST_DIR "${PROJECT_BINARY_DIR}/tests")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
# What public headers ask of a user's folder, which may not have enabled CUDA.
set(WARPCHECK_CUDA_17 "$<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The simulator can stand in for the shared runtime only.
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)

add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;-Xcompiler=-Wall,-Wextra>")
if(WARPCHECK_WERROR)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
endif()

# The harness is too slow to use unoptimized, so it is so only in warpcheck's own debug build.
set(WARPCHECK_OPTIMIZED "$<NOT:$<AND:$<CONFIG:Debug>,$<BOOL:${PROJECT_IS_TOP_LEVEL}>>>")

# For precompiled headers. None of the project's own is among them, so that an edit rebuilds little.
set(WARPCHECK_STANDARD_HEADERS
  <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <mutex>
  <optional> <set> <span> <sstream> <string> <thread> <unordered_map> <variant> <vector>)

if(NOT WARPCHECK_BUILD_TESTS)
  return()
endif()
enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)

# The host code of tests is not optimized, which halves its build time.
function(warpcheck_gtest_executable name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json)
  target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O0>")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WARPCHECK_TEST_DIR}")
endfunction()

# The large headers of the tests, parsed once. Only a target with the same flags can lend them.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/empty.cpp" CONTENT "")
warpcheck_gtest_executable(warpcheck_test_headers "${PROJECT_BINARY_DIR}/generated/empty.cpp")
target_precompile_headers(warpcheck_test_headers PRIVATE
  ${WARPCHECK_STANDARD_HEADERS} <gmock/gmock.h> <nlohmann/json.hpp>)

# warpcheck_test_program(NAME SOURCES file... [LIBRARIES target...])
#
# Builds a GoogleTest program in tests/ of the build tree. It can use GoogleMock and nlohmann/json.
function(warpcheck_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  warpcheck_gtest_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  target_precompile_headers(${name} REUSE_FROM warpcheck_test_headers)
endfunction()

# warpcheck_unit_test(NAME SOURCES file... [LIBRARIES target...])
#
# The same, with one CTest test for each test in the program. The exit status alone decides.
function(warpcheck_unit_test name)
  warpcheck_test_program(${name} ${ARGN})
  gtest_add_tests(TARGET ${name} TEST_LIST tests)
  set_tests_properties(${tests} PROPERTIES LABELS unit SKIP_REGULAR_EXPRESSION "" TIMEOUT 600)
endfunction()

# warpcheck_give_path(MACRO PATH SOURCE...)
#
# Defines a macro as a path of this clone. It is for those sources alone, since no other clone can
# use their objects.
function(warpcheck_give_path macro path)
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_DEFINITIONS "${macro}=\"${path}\"")
endfunction()
