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

# The other projects are built with this one's tools.
cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_dir)
cmake_path(GET CMAKE_CUDA_COMPILER PARENT_PATH nvcc_dir)
list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_include_dir)
set(environment
  "PATH=path_list_prepend:${cmake_dir}" "PATH=path_list_prepend:${nvcc_dir}"
  "CXX=set:${CMAKE_CXX_COMPILER}" "CUDACXX=set:${CMAKE_CUDA_COMPILER}"
  "CMAKE_GENERATOR=set:${CMAKE_GENERATOR}" "CUDA_INCLUDE_DIR=set:${cuda_include_dir}")

foreach(claim IN LISTS claims)
  add_test(NAME Package.${claim}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh" ${claim} "${PROJECT_BINARY_DIR}")
  set_tests_properties(Package.${claim} PROPERTIES
    LABELS package TIMEOUT 600 ENVIRONMENT_MODIFICATION "${environment}")
endforeach()
