add_subdirectory(protocol)

# All that knows nothing of the CUDA runtime's interface.
add_library(warpcheck_simulator_core OBJECT
  checkers/access_history.cpp
  checkers/byte_set.cpp
  checkers/host_faults.cpp
  checkers/host_races.cpp
  checkers/knowledge.cpp
  checkers/stream_races.cpp
  checkers/thread_order.cpp
  checkers/transfers.cpp
  instruments/mutants.cpp
  instruments/outline.cpp
  interpreter/block_order.cpp
  interpreter/builtins.cpp
  interpreter/calls.cpp
  interpreter/decoder.cpp
  interpreter/definedness.cpp
  interpreter/diagnosis.cpp
  interpreter/fingerprint.cpp
  interpreter/frame.cpp
  interpreter/kernel.cpp
  interpreter/launch.cpp
  interpreter/memory_access.cpp
  interpreter/module.cpp
  interpreter/operands.cpp
  interpreter/probes.cpp
  interpreter/register_assignment.cpp
  interpreter/result_uses.cpp
  interpreter/scheduler.cpp
  interpreter/survey.cpp
  interpreter/synchronization.cpp
  interpreter/warp.cpp
  interpreter/watch.cpp
  memory/address_space.cpp
  memory/allocation.cpp
  ptx/body.cpp
  ptx/declaration.cpp
  ptx/fat_binary.cpp
  ptx/lexer.cpp
  ptx/unit.cpp
  report/findings.cpp
  report/host_caller.cpp
  report/settings.cpp
  report/text.cpp)
warpcheck_compile_together(warpcheck_simulator_core interpreter instruments)
warpcheck_compile_together(warpcheck_simulator_core ptx memory report)
target_include_directories(warpcheck_simulator_core PUBLIC .)
target_link_libraries(warpcheck_simulator_core
  PUBLIC warpcheck_protocol ${WARPCHECK_ZSTD_LIBRARY} ${WARPCHECK_LZ4_LIBRARY})
# The simulator is optimized in every build type. Registers are bytes read as several types, and an
# instruction must round exactly where PTX says.
set(simulator_options
  -O2 -ftree-vectorize -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math
  -fvisibility=hidden -fvisibility-inlines-hidden)
target_compile_options(warpcheck_simulator_core PRIVATE ${simulator_options})

# These files repeat private names, so they share precompiled headers and not a unit. A precompiled
# header gives no warnings, so only those that the core compiles too are named.
add_library(warpcheck_simulator_instructions OBJECT
  interpreter/instructions/async.cpp
  interpreter/instructions/atomic.cpp
  interpreter/instructions/bits.cpp
  interpreter/instructions/compare.cpp
  interpreter/instructions/control.cpp
  interpreter/instructions/convert.cpp
  interpreter/instructions/floating.cpp
  interpreter/instructions/half.cpp
  interpreter/instructions/integer.cpp
  interpreter/instructions/lanewise.cpp
  interpreter/instructions/load_store.cpp
  interpreter/instructions/mbarrier.cpp
  interpreter/instructions/move.cpp
  interpreter/instructions/real_formats.cpp
  interpreter/instructions/video.cpp
  interpreter/instructions/warp_level.cpp)
target_link_libraries(warpcheck_simulator_instructions PRIVATE warpcheck_simulator_core)
target_compile_options(warpcheck_simulator_instructions PRIVATE ${simulator_options})
target_precompile_headers(warpcheck_simulator_instructions
  PRIVATE <cmath> interpreter/decoder.hpp interpreter/warp.hpp)

include(runtime/Interface.cmake)
set(runtime_soname libcudart.so.${CUDAToolkit_VERSION_MAJOR})
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
warpcheck_describe_runtime(${runtime_soname} "${generated}")

add_library(warpcheck_simulator MODULE
  checkers/linkage.cpp
  runtime/api/copies.cpp
  runtime/api/device.cpp
  runtime/api/errors.cpp
  runtime/api/graphs.cpp
  runtime/api/kernels.cpp
  runtime/api/memory.cpp
  runtime/api/streams.cpp
  runtime/entry.cpp
  runtime/exports.cpp
  runtime/forwarding.cpp
  runtime/graph.cpp
  runtime/registry.cpp
  runtime/streams.cpp
  runtime/task.cpp
  runtime/work_queue.cpp)
warpcheck_compile_together(warpcheck_simulator runtime)
target_include_directories(warpcheck_simulator PRIVATE "${generated}")
target_include_directories(warpcheck_simulator SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(warpcheck_simulator PRIVATE WARPCHECK_RUNTIME_SONAME="${runtime_soname}")
# It stands in for deprecated functions too.
target_compile_options(warpcheck_simulator PRIVATE ${simulator_options} -Wno-deprecated-declarations)
target_link_libraries(warpcheck_simulator
  PRIVATE warpcheck_simulator_core warpcheck_simulator_instructions Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(warpcheck_simulator PRIVATE
  "LINKER:-soname,${runtime_soname}" "LINKER:--version-script=${generated}/exports.map"
  "LINKER:--exclude-libs,ALL" "LINKER:-z,defs" "LINKER:-z,nodelete")
set_target_properties(warpcheck_simulator PROPERTIES
  OUTPUT_NAME simulator LIBRARY_OUTPUT_DIRECTORY "${WARPCHECK_MODULE_DIR}")

if(WARPCHECK_BUILD_TESTS)
  add_executable(warpcheck-simulator-bench benchmark/speed.cu)
  add_subdirectory(tests)
endif()
