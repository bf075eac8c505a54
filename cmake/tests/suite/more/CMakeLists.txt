find_package(warpcheck REQUIRED)
warpcheck_simulate_tests(EXCLUDE "^left_alone$" SUPPRESSIONS ${SUPPRESSIONS})

add_executable(scale ../../../../harness/tests/programs/scale.cu)
set_target_properties(scale PROPERTIES CUDA_ARCHITECTURES 80-real)
target_link_libraries(scale PRIVATE CUDA::cudart_static)

add_test(NAME "scales [all]" COMMAND scale 8 0)
add_test(NAME in_a_script COMMAND sh -c "'$<TARGET_FILE:scale>' 8 0")
# CTest goes by what this one prints, and not by its status.
add_test(NAME judged_by_output COMMAND scale ${THREADS} 0)
set_tests_properties(judged_by_output PROPERTIES PASS_REGULAR_EXPRESSION scaled)
add_test(NAME meant_to_fail COMMAND scale ${THREADS} 5)
set_tests_properties(meant_to_fail PROPERTIES WILL_FAIL ON)
# It has its fault only the first time.
add_test(NAME flaky COMMAND sh -c "mkdir once && n=${THREADS}; '$<TARGET_FILE:scale>' \${n:-8} 0")
add_test(NAME left_alone COMMAND sh -c "test -z \"$WARPCHECK_CHANNEL\"")
