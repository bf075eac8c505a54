add_subdirectory(snippets)

add_test(NAME Docs.FoldersAreAsDescribed
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tests/folders.sh" "${PROJECT_SOURCE_DIR}")
add_test(NAME Docs.TheReadmeShowsTheRealFailure
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tests/readme.sh" "${PROJECT_SOURCE_DIR}" $<TARGET_FILE:warpcheck::command>)
set_tests_properties(Docs.FoldersAreAsDescribed Docs.TheReadmeShowsTheRealFailure PROPERTIES LABELS docs)
