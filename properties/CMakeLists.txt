# An operation is a folder of operations/ that has a starter.cu, and defines
# `const Operation& FOLDER_operation()`.
file(GLOB starters CONFIGURE_DEPENDS operations/*/starter.cu)
foreach(starter IN LISTS starters)
  cmake_path(GET starter PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  string(APPEND declarations "const Operation& ${name}_operation();\n")
  string(APPEND addresses "&${name}_operation(), ")
  warpcheck_copy_to_prefix("${starter}" share/warpcheck/starters/${name}.cu)
endforeach()
configure_file(operations/operations.cpp.in operations.cpp @ONLY)
warpcheck_copy_headers_to_prefix(include)

file(GLOB sources CONFIGURE_DEPENDS generators/*.cpp operations/*/*.cpp)
add_library(warpcheck_operations OBJECT ${sources} "${CMAKE_CURRENT_BINARY_DIR}/operations.cpp")
target_include_directories(warpcheck_operations PUBLIC .)
warpcheck_build_as_harness(warpcheck_operations)
target_sources(warpcheck_library PRIVATE $<TARGET_OBJECTS:warpcheck_operations>)

add_subdirectory(subjects)
add_dependencies(warpcheck_command warpcheck_module_shipped warpcheck_module_cusparse)

if(WARPCHECK_BUILD_TESTS)
  add_subdirectory(tests)
endif()
