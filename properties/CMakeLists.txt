find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(rapidcheck REQUIRED)

add_subdirectory(formats)

# The library that test programs link. It is static because Debian's RapidCheck is.
add_library(warpcheck_library STATIC)
add_library(warpcheck::warpcheck ALIAS warpcheck_library)
set_target_properties(warpcheck_library PROPERTIES OUTPUT_NAME warpcheck UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

# A folder is compiled as one unit, since its files would each spend most of their time on headers.
function(add_folder folder)
  list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE sources)
  target_sources(warpcheck_library PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endfunction()

add_folder(model arguments.cpp contract.cpp operation.cpp problem.cpp report.cpp text.cpp)
add_folder(worker allocation.cpp buffer.cpp caller.cpp host_faults.cpp main.cpp registry.cpp wire.cpp)
add_folder(process child.cpp installation.cpp interrupt.cpp simulator_link.cpp)
add_folder(engine investigate.cpp pairwise.cpp plan.cpp random_recipes.cpp runner.cpp search.cpp
  shrink.cpp standing.cpp verdict.cpp worker_process.cpp)
add_folder(cases case_reader.cpp case_writer.cpp files.cpp json_fields.cpp json_numbers.cpp)
add_folder(report json_report.cpp measures.cpp report_reader.cpp terminal.cpp)
add_folder(coverage device_code.cpp source_coverage.cpp)
add_folder(mutation baseline.cpp conventional.cpp mutate.cpp)
add_folder(fuzzing campaign.cpp corpus.cpp distinct_failures.cpp element_edits.cpp fuzz.cpp pool.cpp
  variation.cpp)
add_folder(shards merge.cpp shard.cpp)
add_folder(session check.cpp failures.cpp modules.cpp replay.cpp run_program.cpp session.cpp subjects.cpp)
add_folder(cli command_line.cpp ctest.cpp export.cpp keep.cpp reproducer.cpp)

add_subdirectory(operations)

target_include_directories(warpcheck_library PRIVATE .)
target_compile_options(warpcheck_library PRIVATE "$<$<CONFIG:Release>:-O1>")
target_compile_definitions(warpcheck_library PRIVATE
  WARPCHECK_VERSION="${PROJECT_VERSION}"
  WARPCHECK_BUILD_PREFIX="${PROJECT_BINARY_DIR}"
  WARPCHECK_BUILD_NVCC="${CMAKE_CUDA_COMPILER}")
target_link_libraries(warpcheck_library
  PUBLIC warpcheck_headers
  PRIVATE warpcheck_formats warpcheck_protocol CLI11::CLI11 fmt::fmt-header-only
          nlohmann_json::nlohmann_json rapidcheck Threads::Threads ${CMAKE_DL_LIBS})
# A worker starts in place of main, and modules declare their subjects to the program.
target_link_options(warpcheck_library INTERFACE
  "$<HOST_LINK:LINKER:--wrap=main>"
  "$<HOST_LINK:LINKER:--undefined=main>"
  "$<HOST_LINK:LINKER:--export-dynamic-symbol=warpcheck_define_subject>")

# The command line, for a program with no main of its own.
add_library(warpcheck_main STATIC cli/main.cpp)
add_library(warpcheck::main ALIAS warpcheck_main)
target_link_libraries(warpcheck_main PUBLIC warpcheck::warpcheck)

# `check FILE.cu` compiles against these copies, so that a build tree can be moved.
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS include/*.hpp ../kernels/include/*.hpp)
foreach(header IN LISTS public_headers)
  string(REGEX REPLACE ".*/include/" "${PROJECT_BINARY_DIR}/include/" copy "${header}")
  add_custom_command(OUTPUT "${copy}" DEPENDS "${header}" COMMENT "" VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E copy "${header}" "${copy}")
  list(APPEND header_copies "${copy}")
endforeach()
add_custom_target(warpcheck_header_copies DEPENDS ${header_copies})

add_subdirectory(subjects)

add_executable(warpcheck_command cli/main.cpp)
set_target_properties(warpcheck_command PROPERTIES OUTPUT_NAME warpcheck)
target_link_libraries(warpcheck_command PRIVATE warpcheck::warpcheck)
add_dependencies(warpcheck_command
  warpcheck_simulator warpcheck_header_copies warpcheck_module_shipped warpcheck_module_cusparse)

if(WARPCHECK_BUILD_TESTS)
  add_subdirectory(tests)
  add_subdirectory(fuzzing/tests)
endif()
