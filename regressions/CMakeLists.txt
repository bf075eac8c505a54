# Every folder that has a case.json is a regression. docs/regressions.md says how to add one.

warpcheck_test_program(regressions_test
  SOURCES tests/catalogue.cpp tests/every_report.cpp tests/founding_reports_test.cpp tests/main.cpp
  LIBRARIES warpcheck::warpcheck)
add_dependencies(regressions_test warpcheck_command)

function(add_regression_module name source)
  warpcheck_add_module(${name} SOURCES ${source} DIRECTORY "${WARPCHECK_TEST_DIR}/regressions")
  add_dependencies(regressions_test warpcheck_module_${name})
endfunction()

# The exit status alone decides, and tests/main.cpp gives this one for a skip.
function(set_test_rules label)
  set_tests_properties(${ARGN} PROPERTIES LABELS ${label} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    SKIP_RETURN_CODE 77 SKIP_REGULAR_EXPRESSION "" TIMEOUT 1200)
  if(WARPCHECK_REQUIRE_GPU)
    set_tests_properties(${ARGN} PROPERTIES ENVIRONMENT WARPCHECK_REQUIRE_GPU=1)
  endif()
endfunction()

file(GLOB case_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */case.json)
foreach(case_file IN LISTS case_files)
  cmake_path(GET case_file PARENT_PATH name)
  if(NOT name MATCHES "^[a-z][a-z0-9_]*$")
    message(FATAL_ERROR "regressions/${name}: name the folder in lower-case letters, digits and _")
  endif()
  add_regression_module(${name} ${name}/faulty.cu)
  set(claims FaultyKernelFailsTheCase SweepFindsTheFault ShippedKernelsPassTheCase)
  file(STRINGS ${name}/faulty.cu mended REGEX "${name}_mended")
  if(mended)
    list(APPEND claims MendedKernelPasses)
  endif()
  foreach(claim IN LISTS claims)
    add_test(NAME ${name}.${claim} COMMAND regressions_test --gtest_filter=${name}.${claim})
    set_test_rules(regression ${name}.${claim})
  endforeach()
endforeach()

# This fault shows only in the code that nvcc makes for the newest cards.
set(name ginkgo_2012_restrict_on_shared_scan)
if(CMAKE_CUDA_COMPILER_ID STREQUAL NVIDIA AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  _warpcheck_add_target(warpcheck_module_${name} 120)
else()
  set_tests_properties(${name}.FaultyKernelFailsTheCase ${name}.SweepFindsTheFault
    PROPERTIES DISABLED ON)
endif()

add_regression_module(su2_2813_repaired su2_2813_block_routing/repaired.cu)
gtest_add_tests(TARGET regressions_test SOURCES tests/founding_reports_test.cpp TEST_LIST tests)
set_test_rules(unit ${tests})
