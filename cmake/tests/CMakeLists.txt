# Each function of the script whose name has a capital is a test.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package_test.sh)
file(STRINGS package_test.sh claims REGEX "^[A-Z][A-Za-z0-9]+\\(\\)")
list(TRANSFORM claims REPLACE "\\(.*" "")
if(NOT WARPCHECK_INSTALL)
  list(FILTER claims INCLUDE REGEX "^ASubproject")
endif()
# Its project links a WHOLE_ARCHIVE, which an older CMake does not know.
if(CMAKE_VERSION VERSION_LESS 3.24)
  list(REMOVE_ITEM claims EveryWayOfLinkingIsMadeSimulatable)
endif()

if(NOT TARGET CUDA::cublas)
  list(REMOVE_ITEM claims ASolversOwnTestsRunAfterOneLine)
endif()

foreach(claim IN LISTS claims)
  add_test(NAME Package.${claim}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh" ${claim} "${PROJECT_BINARY_DIR}")
  set_tests_properties(Package.${claim} PROPERTIES
    LABELS package TIMEOUT 600 ENVIRONMENT_MODIFICATION "${WARPCHECK_TOOLS_ENVIRONMENT}")
endforeach()
