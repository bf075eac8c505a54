# The headers behind the public ones, for the operations and for tests.
add_library(warpcheck_internals INTERFACE)
target_include_directories(warpcheck_internals INTERFACE
  "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/simulator/protocol/include"
  "${PROJECT_SOURCE_DIR}/reference/include")
target_link_libraries(warpcheck_internals INTERFACE warpcheck_headers)

# warpcheck_build_as_harness(TARGET): the settings of all that goes into the library. They are the
# same for each part, so that all can use one precompiled header.
function(warpcheck_build_as_harness target)
  target_compile_options(${target} PRIVATE "$<${WARPCHECK_OPTIMIZED}:-O1>")
  # CLI11 is renamed, so that the linker cannot mix it with another version in a user's program.
  target_compile_definitions(${target} PRIVATE WARPCHECK_VERSION="${WARPCHECK_VERSION}" CLI=warpcheck_cli)
  # Without FMT_HEADER_ONLY: see text/fmt_library.cpp.
  target_include_directories(${target} SYSTEM PRIVATE
    "$<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>")
  target_link_libraries(${target} PRIVATE warpcheck_internals warpcheck_protocol CLI11::CLI11
    nlohmann_json::nlohmann_json rapidcheck ZLIB::ZLIB)
  if(NOT target STREQUAL "warpcheck_harness")
    target_precompile_headers(${target} REUSE_FROM warpcheck_harness)
  endif()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/(tests/[^/]+|cli/main.cpp)$")
add_library(warpcheck_harness OBJECT ${sources})
warpcheck_build_as_harness(warpcheck_harness)
target_precompile_headers(warpcheck_harness PRIVATE ${WARPCHECK_STANDARD_HEADERS} <fmt/core.h>)
set_source_files_properties(text/fmt_library.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# The library that test programs link. It is static because Debian's RapidCheck is. The operations
# of properties/ join it there.
add_library(warpcheck_library STATIC $<TARGET_OBJECTS:warpcheck_harness> $<TARGET_OBJECTS:warpcheck_protocol>)
add_library(warpcheck::warpcheck ALIAS warpcheck_library)
set_target_properties(warpcheck_library PROPERTIES OUTPUT_NAME warpcheck)
warpcheck_add_prefix_library("${PROJECT_BINARY_DIR}")
target_link_libraries(warpcheck_library
  PUBLIC warpcheck_headers
  PRIVATE warpcheck_reference Threads::Threads ${CMAKE_DL_LIBS})
foreach(library IN ITEMS
    warpcheck_prefix rapidcheck ZLIB::ZLIB ${WARPCHECK_PUGIXML_LIBRARY} ${WARPCHECK_DW_LIBRARY})
  target_link_libraries(warpcheck_library PRIVATE "$<BUILD_INTERFACE:${library}>")
endforeach()
# A worker starts in place of main, and modules declare their subjects to the program.
target_link_options(warpcheck_library INTERFACE
  "$<HOST_LINK:LINKER:--wrap=main>"
  "$<HOST_LINK:LINKER:--undefined=main>"
  "$<HOST_LINK:LINKER:--export-dynamic-symbol=warpcheck_define_subject>")

# The command line, for a program with no main of its own.
add_library(warpcheck_main STATIC cli/main.cpp)
add_library(warpcheck::main ALIAS warpcheck_main)
target_link_libraries(warpcheck_main PUBLIC warpcheck::warpcheck)

warpcheck_copy_headers_to_prefix(include)
warpcheck_copy_headers_to_prefix(../kernels/include)
warpcheck_copy_to_prefix("${PROJECT_SOURCE_DIR}/docs/findings.md" share/doc/warpcheck/docs/findings.md)
add_dependencies(warpcheck_prefix warpcheck_simulator warpcheck_copies)

# The command is told of no prefix, so that once installed it cannot fall back on the build tree.
warpcheck_write_prefix("${CMAKE_CURRENT_BINARY_DIR}/no_prefix.cpp" "")
add_executable(warpcheck_command "${CMAKE_CURRENT_BINARY_DIR}/no_prefix.cpp")
add_executable(warpcheck::command ALIAS warpcheck_command)
set_target_properties(warpcheck_command PROPERTIES OUTPUT_NAME warpcheck)
target_link_libraries(warpcheck_command PRIVATE warpcheck::main)

if(WARPCHECK_BUILD_TESTS)
  add_subdirectory(tests)
  add_subdirectory(formats/tests)
  add_subdirectory(fuzzing/tests)
endif()
