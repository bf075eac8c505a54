set(test_dir "${WARPCHECK_TEST_DIR}/simulator")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${test_dir}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${test_dir}")
# Host code here is not worth optimizing. Device code still is.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-O0>" "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-O0>")

add_executable(run_scenarios run_scenarios.cpp)
target_link_libraries(run_scenarios PRIVATE warpcheck_protocol)
cmake_path(REPLACE_FILENAME CMAKE_CUDA_COMPILER ptxas OUTPUT_VARIABLE ptxas)
target_compile_definitions(run_scenarios PRIVATE WARPCHECK_PTXAS="${ptxas}")
add_dependencies(run_scenarios warpcheck_simulator)

add_library(scenario_main OBJECT scenarios/main.cpp)
target_link_libraries(scenario_main PUBLIC warpcheck_protocol Threads::Threads ${CMAKE_DL_LIBS})

# scenario_program(NAME ARCHITECTURE file...)
function(scenario_program name architecture)
  add_executable(simulator_${name} ${ARGN})
  target_link_libraries(simulator_${name} PRIVATE scenario_main)
  set_target_properties(simulator_${name} PROPERTIES
    OUTPUT_NAME ${name} CUDA_ARCHITECTURES ${architecture}-virtual)
  add_dependencies(run_scenarios simulator_${name})
endfunction()

# scenario_tests(PROGRAM file...): one test for each scenario in the files.
function(scenario_tests program)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(source IN LISTS ARGN)
    file(STRINGS ${source} lines REGEX "^SCENARIO\\(")
    list(TRANSFORM lines REPLACE "^SCENARIO\\(([a-z0-9_]+).*" "\\1")
    get_filename_component(topic ${source} NAME_WE)
    foreach(scenario IN LISTS lines)
      add_test(NAME Simulator.${topic}.${scenario} COMMAND run_scenarios ${program} ${scenario})
    endforeach()
  endforeach()
endfunction()

scenario_program(checks 75 scenarios/checks.cu)
scenario_tests(checks
  scenarios/bounds.cuh scenarios/card.cuh scenarios/cases.cuh scenarios/counters.cuh
  scenarios/flags.cuh scenarios/hand_offs.cuh scenarios/host_calls.cuh scenarios/host_memory.cuh
  scenarios/kokkos.cuh scenarios/language.cuh scenarios/progress.cuh scenarios/races.cuh
  scenarios/runtime_facts.cuh scenarios/runtime_rules.cuh scenarios/schedules.cuh scenarios/streams.cuh
  scenarios/undefined.cuh)
add_test(NAME Simulator.SameVerdictsWithoutAvx2 COMMAND run_scenarios checks)
set_tests_properties(Simulator.SameVerdictsWithoutAvx2 PROPERTIES ENVIRONMENT WARPCHECK_PORTABLE=1)

scenario_program(checks_debug 80 scenarios/checks.cu)
# -G includes what -lineinfo gives, and nvcc objects to having both.
get_target_property(options simulator_checks_debug COMPILE_OPTIONS)
string(REPLACE "-lineinfo" "-G" options "${options}")
set_target_properties(simulator_checks_debug PROPERTIES COMPILE_OPTIONS "${options}")
add_test(NAME Simulator.SameVerdictsInDebugBuild COMMAND run_scenarios checks_debug)

# nvcc has another optimizer for its newest targets, and they have more instructions.
execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-arch OUTPUT_VARIABLE targets)
string(REGEX MATCHALL "[0-9]+" targets "${targets}")
list(SORT targets COMPARE NATURAL)
list(GET targets -1 newest)
scenario_program(checks_newest ${newest} scenarios/checks.cu)
add_test(NAME Simulator.SameVerdictsForTheNewestTarget COMMAND run_scenarios checks_newest)

scenario_program(libraries 90 scenarios/libraries.cu)
scenario_tests(libraries scenarios/libraries.cu)

if(TARGET CUDA::cublas AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.4)
  scenario_program(models 75 models/models.cu)
  target_link_libraries(simulator_models PRIVATE CUDA::cublas CUDA::cusparse)
  target_compile_definitions(simulator_models PRIVATE DISABLE_CUSPARSE_DEPRECATED
    "$<TARGET_PROPERTY:warpcheck_kernels_cusparse,INTERFACE_COMPILE_DEFINITIONS>")
  scenario_tests(models models/blas.cuh models/misuse.cuh models/products.cuh models/solvers.cuh models/statuses.cuh)
endif()

# The stand-in has the driver's name and functions, and so can be linked where there is no driver.
scenario_program(driver_api 75 scenarios/driver.cu)
target_link_options(simulator_driver_api PRIVATE "LINKER:--allow-shlib-undefined")
target_link_libraries(simulator_driver_api PRIVATE warpcheck_driver)
scenario_tests(driver_api scenarios/driver.cu)
if(TARGET CUDA::nvrtc)
  scenario_program(compiled_at_run_time 75 scenarios/nvrtc.cu)
  target_link_options(simulator_compiled_at_run_time PRIVATE "LINKER:--allow-shlib-undefined")
  target_link_libraries(simulator_compiled_at_run_time PRIVATE warpcheck_driver ${CUDA_nvrtc_LIBRARY})
  scenario_tests(compiled_at_run_time scenarios/nvrtc.cu)
endif()

# One kernel, built in a way that the simulator can check and in two that it cannot.
add_library(simulator_kernel_code OBJECT scenarios/one_kernel.cu)
add_library(simulator_kernel SHARED $<TARGET_OBJECTS:simulator_kernel_code>)
add_library(simulator_kernel_with_static_runtime MODULE $<TARGET_OBJECTS:simulator_kernel_code>)
add_library(simulator_kernel_without_ptx MODULE scenarios/one_kernel.cu)
target_link_libraries(simulator_kernel PRIVATE CUDA::cudart)
target_link_libraries(simulator_kernel_with_static_runtime PRIVATE CUDA::cudart_static)
set_target_properties(simulator_kernel_code PROPERTIES CUDA_ARCHITECTURES 75-virtual)
set_target_properties(simulator_kernel_without_ptx PROPERTIES CUDA_ARCHITECTURES 75-real)
set_target_properties(simulator_kernel_with_static_runtime PROPERTIES CUDA_RUNTIME_LIBRARY Static)
foreach(library kernel kernel_with_static_runtime kernel_without_ptx)
  set_target_properties(simulator_${library} PROPERTIES OUTPUT_NAME ${library})
  add_dependencies(run_scenarios simulator_${library})
endforeach()

scenario_program(linked 90 scenarios/linked_main.cu scenarios/linked_function.cu)
# Linking device code needs machine code as well.
set_target_properties(simulator_linked PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES 90)
target_compile_options(simulator_linked PRIVATE --default-stream=per-thread)
target_link_libraries(simulator_linked PRIVATE simulator_kernel)
scenario_tests(linked scenarios/linked_main.cu scenarios/unusable_builds.cuh)

# The runtime loads PTX text from CUDA 12.8 on.
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
  add_executable(instruction_forms
    instructions/forms.cpp instructions/main.cpp instructions/operands.cpp)
  target_link_libraries(instruction_forms PRIVATE CUDA::cudart)
  add_dependencies(instruction_forms warpcheck_simulator)
  foreach(variant "Instructions;0" "PortableInstructions;1")
    list(POP_FRONT variant name)
    add_test(NAME Simulator.${name}MatchTheGpu
      COMMAND instruction_forms compare "${CMAKE_CURRENT_SOURCE_DIR}/instructions/recording.tsv"
      WORKING_DIRECTORY "$<TARGET_FILE_DIR:warpcheck_simulator>")
    set_tests_properties(Simulator.${name}MatchTheGpu PROPERTIES
      ENVIRONMENT "LD_PRELOAD=./libsimulator.so;WARPCHECK_PORTABLE=${variant}"
      FAIL_REGULAR_EXPRESSION "finding\t")
  endforeach()
endif()

configure_file(instructions/recording.tsv "${test_dir}/recording.tsv" COPYONLY)
configure_file(simulator_gpu_test.sh "${WARPCHECK_TEST_DIR}/simulator_gpu_test" COPYONLY)

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS "unit;simulator" TIMEOUT 600)
