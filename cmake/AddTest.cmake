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
    file(GENERATE OUTPUT "${script}-$<CONFIG>.cmake" CONTENT "${template}")
    file(WRITE "${script}.cmake" "include(\"${script}-\${CTEST_CONFIGURATION_TYPE}.cmake\")\n")
  else()
    file(GENERATE OUTPUT "${script}.cmake" CONTENT "${template}")
  endif()
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}.cmake")
endfunction()

# warpcheck_make_simulatable(TARGET)
#
# Gives a target that this project builds what the simulator needs: the shared CUDA runtime, PTX, and
# line numbers, which change no instruction. The targets that it links get the same, even those that
# are defined or linked after this call.
function(warpcheck_make_simulatable target)
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==] CALL _warpcheck_adapt [==[${target}]==])")
endfunction()

function(_warpcheck_adapt target)
  string(REGEX REPLACE "\\$<(BUILD_INTERFACE|LINK_ONLY):|>" "" target "${target}")
  if(NOT TARGET ${target})
    return()
  endif()
  get_target_property(aliased ${target} ALIASED_TARGET)
  if(aliased)
    set(target ${aliased})
  endif()
  get_target_property(imported ${target} IMPORTED)
  get_target_property(done ${target} WARPCHECK_SIMULATABLE)
  if(imported OR done OR target MATCHES "^warpcheck_(kernels|kernels_cusparse|library|main)$")
    return()
  endif()
  set_target_properties(${target} PROPERTIES WARPCHECK_SIMULATABLE ON)

  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL "INTERFACE_LIBRARY")
    _warpcheck_add_ptx(${target})
    # CMake takes it that the loader knows the toolkit's folder, which it often does not.
    cmake_path(GET CUDA_cudart_LIBRARY PARENT_PATH runtime_dir)
    set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH "${runtime_dir}")
    set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>")
  endif()
  get_target_property(linked ${target} LINK_LIBRARIES)
  get_target_property(passed_on ${target} INTERFACE_LINK_LIBRARIES)
  foreach(library IN LISTS linked passed_on)
    _warpcheck_adapt("${library}")
  endforeach()
endfunction()

# The simulator takes PTX up to 90. A target with none gets that of its oldest card, so that its
# kernels keep the features that they count on.
function(_warpcheck_add_ptx target)
  get_target_property(architectures ${target} CUDA_ARCHITECTURES)
  if(architectures STREQUAL "native")
    set(architectures ${CMAKE_CUDA_ARCHITECTURES_NATIVE})
    list(FILTER architectures INCLUDE REGEX "^[0-9]+-real$")
    if(NOT architectures)
      set(architectures 75-real)
    endif()
  endif()
  if(NOT architectures)
    return()
  endif()
  set(oldest 90)
  foreach(architecture IN LISTS architectures)
    if(NOT architecture MATCHES "^([0-9]+)[af]?(-real|-virtual)?$")
      return()
    endif()
    if(CMAKE_MATCH_1 LESS_EQUAL 90 AND NOT "${CMAKE_MATCH_2}" STREQUAL "-real")
      return()
    elseif(CMAKE_MATCH_1 LESS oldest)
      set(oldest ${CMAKE_MATCH_1})
    endif()
  endforeach()
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--generate-code=arch=compute_${oldest},code=compute_${oldest}>")
endfunction()
