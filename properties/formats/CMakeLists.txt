add_library(warpcheck_formats STATIC
  line_reader.cpp
  market_file.cpp
  market_numbers.cpp
  matrix_market_reader.cpp
  matrix_market_writer.cpp)
target_include_directories(warpcheck_formats PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/..>")
target_link_libraries(warpcheck_formats
  PUBLIC warpcheck_reference
  PRIVATE "$<BUILD_INTERFACE:fmt::fmt-header-only>" "$<BUILD_INTERFACE:ZLIB::ZLIB>")
# Each file on its own would spend most of its time compiling fmt.
set_target_properties(warpcheck_formats PROPERTIES UNITY_BUILD ON)
target_compile_options(warpcheck_formats PRIVATE "$<${WARPCHECK_OPTIMIZED}:-O2>")

if(WARPCHECK_BUILD_TESTS)
  add_subdirectory(tests)
endif()
