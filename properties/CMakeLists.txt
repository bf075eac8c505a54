add_subdirectory(formats)

# The library that test programs link. It is static because Debian's RapidCheck is.
add_library(warpcheck_library STATIC)
add_library(warpcheck::warpcheck ALIAS warpcheck_library)
set_target_properties(warpcheck_library PROPERTIES OUTPUT_NAME warpcheck)

function(warpcheck_add_folder folder)
  list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE sources)
  target_sources(warpcheck_library PRIVATE ${sources})
endfunction()

warpcheck_add_folder(model arguments.cpp contract.cpp operation.cpp problem.cpp report.cpp text.cpp)
warpcheck_add_folder(worker allocation.cpp buffer.cpp caller.cpp host_faults.cpp main.cpp registry.cpp wire.cpp)
warpcheck_add_folder(process child.cpp host_lines.cpp installation.cpp interrupt.cpp log.cpp simulator_link.cpp
  temporary_folder.cpp)
warpcheck_add_folder(engine diagnose.cpp investigate.cpp pairwise.cpp plan.cpp random_recipes.cpp runner.cpp
  search.cpp shrink.cpp standing.cpp trial.cpp verdict.cpp worker_process.cpp)
warpcheck_add_folder(cases case_reader.cpp case_writer.cpp files.cpp json_fields.cpp json_numbers.cpp)
warpcheck_add_folder(report annotations.cpp drawings_json.cpp html_drawings.cpp html_report.cpp json_report.cpp
  junit_report.cpp markup.cpp measures.cpp publish.cpp report_reader.cpp terminal.cpp)
warpcheck_add_folder(coverage device_code.cpp source_coverage.cpp)
warpcheck_add_folder(mutation baseline.cpp conventional.cpp mutate.cpp)
warpcheck_add_folder(fuzzing campaign.cpp corpus.cpp distinct_failures.cpp element_edits.cpp fuzz.cpp pool.cpp
  variation.cpp)
warpcheck_add_folder(shards merge.cpp shard.cpp)
warpcheck_add_folder(session check.cpp failures.cpp modules.cpp one_subject.cpp picture.cpp replay.cpp
  run_program.cpp session.cpp subjects.cpp)
warpcheck_add_folder(cli case_commands.cpp checking_commands.cpp command_line.cpp commands.cpp ctest.cpp
  doctor.cpp entry.cpp export.cpp fuzzing_commands.cpp keep.cpp reproducer.cpp setup_commands.cpp starter.cpp)

warpcheck_compile_together(warpcheck_library model worker process)
warpcheck_compile_together(warpcheck_library engine session)
warpcheck_compile_together(warpcheck_library report cases shards)
warpcheck_compile_together(warpcheck_library fuzzing coverage mutation)
warpcheck_compile_together(warpcheck_library cli)

add_subdirectory(operations)

target_include_directories(warpcheck_library PRIVATE .)
target_compile_options(warpcheck_library PRIVATE "$<${WARPCHECK_OPTIMIZED}:-O1>")
# CLI11 is renamed, so that the linker cannot mix it with another version in a user's program.
target_compile_definitions(warpcheck_library PRIVATE WARPCHECK_VERSION="${WARPCHECK_VERSION}" CLI=warpcheck_cli)
warpcheck_add_prefix_library("${PROJECT_BINARY_DIR}")
target_link_libraries(warpcheck_library
  PUBLIC warpcheck_headers
  PRIVATE warpcheck_formats Threads::Threads ${CMAKE_DL_LIBS})
foreach(library IN ITEMS
    warpcheck_prefix warpcheck_protocol CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json rapidcheck)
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

# The files of a prefix that are not compiled: headers for `check FILE.cu`, and starters for `new`.
file(GLOB_RECURSE originals CONFIGURE_DEPENDS include/*.hpp ../kernels/include/*.hpp operations/*/starter.cu)
foreach(original IN LISTS originals)
  if(original MATCHES "([^/]+)/starter.cu$")
    set(copy "${PROJECT_BINARY_DIR}/share/warpcheck/starters/${CMAKE_MATCH_1}.cu")
  else()
    string(REGEX REPLACE ".*/include/" "${PROJECT_BINARY_DIR}/include/" copy "${original}")
  endif()
  cmake_path(GET copy FILENAME name)
  add_custom_command(OUTPUT "${copy}" DEPENDS "${original}" COMMENT "Copying ${name}" VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E copy "${original}" "${copy}")
  list(APPEND copies "${copy}")
endforeach()
add_custom_target(warpcheck_copies DEPENDS ${copies})
add_dependencies(warpcheck_prefix warpcheck_simulator warpcheck_copies)

add_subdirectory(subjects)

# The command is told of no prefix, so that once installed it cannot fall back on the build tree.
warpcheck_write_prefix("${CMAKE_CURRENT_BINARY_DIR}/no_prefix.cpp" "")
add_executable(warpcheck_command "${CMAKE_CURRENT_BINARY_DIR}/no_prefix.cpp")
add_executable(warpcheck::command ALIAS warpcheck_command)
set_target_properties(warpcheck_command PROPERTIES OUTPUT_NAME warpcheck)
target_link_libraries(warpcheck_command PRIVATE warpcheck::main)
add_dependencies(warpcheck_command warpcheck_module_shipped warpcheck_module_cusparse)

if(WARPCHECK_BUILD_TESTS)
  add_subdirectory(tests)
  add_subdirectory(fuzzing/tests)
endif()
