file(GLOB starters CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" starters/*.cu)
foreach(starter IN LISTS starters)
  warpcheck_copy_to_prefix("${CMAKE_CURRENT_SOURCE_DIR}/${starter}" share/warpcheck/${starter})
endforeach()
warpcheck_copy_headers_to_prefix(include)

file(GLOB sources CONFIGURE_DEPENDS generators/*.cpp operations/*.cpp)
add_library(warpcheck_operations OBJECT ${sources})
target_include_directories(warpcheck_operations PUBLIC .)
warpcheck_build_as_harness(warpcheck_operations)
target_sources(warpcheck_library PRIVATE $<TARGET_OBJECTS:warpcheck_operations>)

add_subdirectory(subjects)
add_dependencies(warpcheck_command warpcheck_module_shipped warpcheck_module_cusparse)

if(WARPCHECK_BUILD_TESTS)
  add_subdirectory(tests)
endif()
