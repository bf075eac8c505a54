# What command_test runs.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${WARPCHECK_TEST_DIR}")

warpcheck_add_module(unruly SOURCES unruly_subjects.cpp DIRECTORY "${WARPCHECK_TEST_DIR}")

warpcheck_add_module(reported SOURCES reported.cu DIRECTORY "${WARPCHECK_TEST_DIR}")
target_compile_options(warpcheck_module_reported PRIVATE -g)
warpcheck_names_own_sources(warpcheck_module_reported)

add_executable(own_main own_main.cpp unruly_subjects.cpp)
target_link_libraries(own_main PRIVATE warpcheck::warpcheck)

# Its tests are meant to fail, so they are kept from this build's CTest.
warpcheck_add_test(unruly_checks SOURCES unruly_subjects.cpp)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "")

add_executable(scale scale.cu)
add_executable(scale_static scale.cu)
set_target_properties(scale_static PROPERTIES CUDA_RUNTIME_LIBRARY Static)

add_executable(large_code large_code.cu)
add_executable(no_kernel no_kernel.cpp)
target_link_libraries(no_kernel PRIVATE CUDA::cudart)
add_executable(reused_address reused_address.cpp)
target_link_libraries(reused_address PRIVATE CUDA::cudart)

warpcheck_add_module(calls_cusparse SOURCES calls_cusparse.cpp LIBRARIES CUDA::cusparse
  DIRECTORY "${WARPCHECK_TEST_DIR}")
target_compile_options(warpcheck_module_calls_cusparse PRIVATE -g)

# Stand-ins for the real runtime.
foreach(runtime old_driver unmapping_card)
  add_library(${runtime} MODULE ${runtime}.cpp)
  target_link_libraries(${runtime} PRIVATE CUDA::toolkit)
  set_target_properties(${runtime} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${WARPCHECK_TEST_DIR}")
endforeach()

# A library that could not be simulated as its project builds it. Its test runs only if
# warpcheck_add_test mends that.
add_library(divide STATIC divide.cu)
set_target_properties(divide PROPERTIES CUDA_ARCHITECTURES 75-real CUDA_RUNTIME_LIBRARY Static)
warpcheck_add_test(library_checks SOURCES divide_subject.cpp LIBRARIES divide)

# A library that does not compile for the newest card.
set(WARPCHECK_NEWEST_TARGET ON)
add_library(divide_on_old_cards STATIC divide.cu)
target_compile_definitions(divide_on_old_cards PRIVATE OLD_CARDS_ONLY)
warpcheck_add_test(old_cards_checks SOURCES divide_subject.cpp LIBRARIES divide_on_old_cards)
