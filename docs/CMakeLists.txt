add_subdirectory(snippets)

# warpcheck_add_docs_test(NAME SCRIPT ARGUMENT...)
function(warpcheck_add_docs_test name script)
  add_test(NAME Docs.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tests/${script}" ${ARGN})
  set_tests_properties(Docs.${name} PROPERTIES
    LABELS docs TIMEOUT 600 SKIP_RETURN_CODE 77 ENVIRONMENT_MODIFICATION "${WARPCHECK_TOOLS_ENVIRONMENT}")
endfunction()

warpcheck_add_docs_test(FoldersAreAsDescribed folders.sh "${PROJECT_SOURCE_DIR}")
warpcheck_add_docs_test(LinksHaveTargets links.sh "${PROJECT_SOURCE_DIR}")
warpcheck_add_docs_test(CodeIsNeverFar density.sh "${PROJECT_SOURCE_DIR}")
warpcheck_add_docs_test(TheReadmeShowsTheRealFailure readme.sh "${PROJECT_SOURCE_DIR}" $<TARGET_FILE:warpcheck::command>)

# Every kind that the report knows must have its entry.
file(READ ../harness/include/warpcheck/report.hpp header)
string(REGEX MATCH "enum class Kind {([^}]+)}" kinds "${header}")
string(REGEX MATCHALL "[a-z_]+" kinds "${CMAKE_MATCH_1}")
list(TRANSFORM kinds REPLACE _ -)
foreach(kind IN LISTS kinds)
  warpcheck_add_docs_test(Finding.${kind} finding.sh ${kind} $<TARGET_FILE:warpcheck::command>)
endforeach()

if(WARPCHECK_INSTALL)
  file(GLOB pages CONFIGURE_DEPENDS tutorial.md how-to/*.md)
  foreach(page IN LISTS pages)
    cmake_path(GET page STEM name)
    warpcheck_add_docs_test(Follow.${name} follow.sh "${page}" "${PROJECT_BINARY_DIR}")
  endforeach()
endif()
