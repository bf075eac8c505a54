add_subdirectory(snippets)

add_test(NAME Docs.FoldersAreAsDescribed
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tests/folders.sh" "${PROJECT_SOURCE_DIR}")
set_tests_properties(Docs.FoldersAreAsDescribed PROPERTIES LABELS docs)
