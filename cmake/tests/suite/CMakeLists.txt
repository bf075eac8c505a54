# A project with tests of every sort, which knows of warpcheck only where it finds the package.
cmake_minimum_required(VERSION 3.22)
project(suite LANGUAGES CXX CUDA)
enable_testing()

add_test(NAME host_only COMMAND sh -c "printf '<%s>' \"$@\"" sh "" "a;b" "\${c}")
set_tests_properties(host_only PROPERTIES PASS_REGULAR_EXPRESSION "^<><a.b><..c.>\n?$")
add_test(NAME skipped COMMAND sh -c "exit 77")
set_tests_properties(skipped PROPERTIES SKIP_RETURN_CODE 77)
if(THREADS)
  add_subdirectory(more)
else()
  find_package(warpcheck REQUIRED COMPONENTS simulate_tests)
endif()
