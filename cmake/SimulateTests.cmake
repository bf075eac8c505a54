option(WARPCHECK_SIMULATE_TESTS "Let warpcheck_simulate_tests() take effect" ON)

# warpcheck_simulate_tests([SUPPRESSIONS file...] [EXCLUDE regex] [OPTIONS flag...])
#
# Makes every program and library of the project simulatable, and runs each of its tests under the
# simulator, however the test was added. EXCLUDE leaves tests alone by their name, and OPTIONS are
# those of `warpcheck run`. It adds two tests of its own:
#
#   warpcheck.summary          follows any of the others, and joins their reports in warpcheck-out/
#   warpcheck.some_test_ran    fails if no test has used CUDA
function(warpcheck_simulate_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "EXCLUDE" "SUPPRESSIONS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: warpcheck_simulate_tests([SUPPRESSIONS ...] [EXCLUDE REGEX] [OPTIONS ...])")
  elseif(NOT WARPCHECK_SIMULATE_TESTS)
    return()
  elseif(NOT TARGET warpcheck::command)
    message(FATAL_ERROR "warpcheck_simulate_tests needs the harness, which this warpcheck was built without")
  endif()
  set(options "")
  foreach(option IN LISTS arg_OPTIONS)
    string(APPEND options " [==[${option}]==]")
  endforeach()
  foreach(file IN LISTS arg_SUPPRESSIONS)
    cmake_path(ABSOLUTE_PATH file)
    string(APPEND options " [==[--suppressions=${file}]==]")
  endforeach()

  # An imported target may be unknown in the top folder.
  get_target_property(imported warpcheck::command IMPORTED)
  set(command "$<TARGET_FILE:warpcheck::command>")
  if(imported)
    get_target_property(command warpcheck::command LOCATION)
  endif()

  # A later call only changes the settings.
  get_property(was_called GLOBAL PROPERTY WARPCHECK_SUITE_OPTIONS SET)
  set_property(GLOBAL PROPERTY WARPCHECK_SUITE_OPTIONS "${options} ")
  set_property(GLOBAL PROPERTY WARPCHECK_SUITE_COMMAND "${command}")
  set_property(GLOBAL PROPERTY WARPCHECK_SUITE_EXCLUDE "${arg_EXCLUDE}")
  if(NOT was_called)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _warpcheck_wrap_suite)
  endif()
  # gtest_discover_tests starts a program through this to list its tests.
  set(CMAKE_CROSSCOMPILING_EMULATOR "${CMAKE_BINARY_DIR}/CMakeFiles/warpcheck-list-tests" PARENT_SCOPE)
  set(CMAKE_TEST_LAUNCHER "${CMAKE_BINARY_DIR}/CMakeFiles/warpcheck-list-tests" PARENT_SCOPE)
endfunction()

function(_warpcheck_wrap_suite)
  get_property(options GLOBAL PROPERTY WARPCHECK_SUITE_OPTIONS)
  get_property(command GLOBAL PROPERTY WARPCHECK_SUITE_COMMAND)
  get_property(excluded GLOBAL PROPERTY WARPCHECK_SUITE_EXCLUDE)
  set(lister "${CMAKE_BINARY_DIR}/CMakeFiles/warpcheck-list-tests")
  set(script "${CMAKE_BINARY_DIR}/CMakeFiles/warpcheck-suite.cmake")
  file(READ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WrapTests.cmake.in" template)
  string(CONFIGURE "${template}" template @ONLY)
  file(GENERATE OUTPUT "${script}" CONTENT "${template}")
  file(GENERATE OUTPUT "${lister}"
    CONTENT "#!/bin/sh\nexec '${command}' suite-list -- \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  _warpcheck_wrap_directory("${CMAKE_SOURCE_DIR}" "${script}")
endfunction()

# CTest may be started in any folder, so each includes the script before all else.
function(_warpcheck_wrap_directory directory script)
  if(directory STREQUAL warpcheck_SOURCE_DIR)
    return()
  endif()
  get_property(includes DIRECTORY "${directory}" PROPERTY TEST_INCLUDE_FILES)
  set_property(DIRECTORY "${directory}" PROPERTY TEST_INCLUDE_FILES "${script}" ${includes})
  get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    _warpcheck_adapt(${target} OFF)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "INTERFACE_LIBRARY|UTILITY")
      continue()
    endif()
    # For the line that called a library. A project's own level of debug information is kept.
    if(NOT "${CMAKE_CXX_FLAGS} ${CMAKE_CUDA_FLAGS}" MATCHES "(^| )-g")
      target_compile_options(${target} BEFORE PRIVATE "$<$<NOT:$<CONFIG:Debug,RelWithDebInfo>>:$<$<COMPILE_LANGUAGE:C,CXX>:-g1>$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-g>>")
    endif()
    if(type STREQUAL "EXECUTABLE" AND TARGET warpcheck_command)
      add_dependencies(${target} warpcheck_command)
    endif()
  endforeach()
  get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _warpcheck_wrap_directory("${child}" "${script}")
  endforeach()
endfunction()
