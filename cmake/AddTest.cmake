include("${CMAKE_CURRENT_LIST_DIR}/Simulatable.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SimulateTests.cmake")

option(WARPCHECK_REQUIRE_GPU "Fail the tests labelled gpu when there is none, instead of skipping them" OFF)

# warpcheck_add_test(NAME SOURCES file... [LIBRARIES target...] [CASES folder-or-file...])
#
# Builds the subjects in SOURCES into the program NAME, which has warpcheck's command line, and gives
# CTest these tests:
#
#   NAME.SUBJECT.sim, NAME.SUBJECT.gpu             the default check; labelled sim or gpu
#   NAME.CASE.SUBJECT.sim, NAME.CASE.SUBJECT.gpu   a saved case; also labelled regression
#
# They are listed each time CTest starts, so a new case needs no new build.
function(warpcheck_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;CASES")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "usage: warpcheck_add_test(NAME SOURCES ... [LIBRARIES ...] [CASES ...])")
  endif()
  get_property(no_harness GLOBAL PROPERTY WARPCHECK_NO_HARNESS)
  if(no_harness)
    message(FATAL_ERROR "warpcheck_add_test needs the harness, which is absent: ${no_harness}")
  elseif(NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "warpcheck_add_test needs CXX among the languages of your project()")
  endif()
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} warpcheck::main)
  warpcheck_make_simulatable(${name})

  set(cases "")
  foreach(path IN LISTS arg_CASES)
    cmake_path(ABSOLUTE_PATH path)
    string(APPEND cases " [==[${path}]==]")
  endforeach()
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${name}_tests")
  file(READ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ListTests.cmake.in" template)
  string(CONFIGURE "${template}" template @ONLY)
  get_property(several_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(several_configurations)
    file(GENERATE OUTPUT "${script}-$<LOWER_CASE:$<CONFIG>>.cmake" CONTENT "${template}")
    set(usual_configuration ${CMAKE_DEFAULT_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
    list(GET usual_configuration 0 usual_configuration)
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ChooseConfiguration.cmake.in" "${script}.cmake" @ONLY)
  else()
    file(GENERATE OUTPUT "${script}.cmake" CONTENT "${template}")
  endif()
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}.cmake")
endfunction()
