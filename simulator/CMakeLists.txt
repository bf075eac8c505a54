add_subdirectory(protocol)

include(runtime/Interface.cmake)
set(runtime_soname libcudart.so.${CUDAToolkit_VERSION_MAJOR})
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
warpcheck_describe_runtime(${runtime_soname} "${generated}")
warpcheck_describe_driver("${generated}")

set(sources "")
foreach(folder IN ITEMS checkers instruments interpreter memory ptx report runtime)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(APPEND sources ${files})
endforeach()
list(FILTER sources EXCLUDE REGEX "/libcuda.cpp$")
add_library(warpcheck_simulator MODULE ${sources})
target_include_directories(warpcheck_simulator PRIVATE . "${generated}")
target_include_directories(warpcheck_simulator SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(warpcheck_simulator PRIVATE WARPCHECK_RUNTIME_SONAME="${runtime_soname}")
target_precompile_headers(warpcheck_simulator PRIVATE ${WARPCHECK_STANDARD_HEADERS})
# The simulator is optimized in every build type. Registers are bytes read as several types, and an
# instruction must round exactly where PTX says. It stands in for deprecated functions too.
target_compile_options(warpcheck_simulator PRIVATE
  -O3 -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math
  -fvisibility=hidden -fvisibility-inlines-hidden -Wno-deprecated-declarations)
target_link_libraries(warpcheck_simulator PRIVATE
  warpcheck_protocol ${WARPCHECK_ZSTD_LIBRARY} ${WARPCHECK_LZ4_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(warpcheck_simulator PRIVATE
  "LINKER:-soname,${runtime_soname}" "LINKER:--version-script=${generated}/exports.map"
  "LINKER:--exclude-libs,ALL" "LINKER:-z,defs" "LINKER:-z,nodelete")
set_target_properties(warpcheck_simulator PROPERTIES
  OUTPUT_NAME simulator LIBRARY_OUTPUT_DIRECTORY "${WARPCHECK_MODULE_DIR}")

# Preloaded after the simulator, it answers for the driver whether or not the machine has one.
add_library(warpcheck_driver SHARED runtime/driver/libcuda.cpp)
target_include_directories(warpcheck_driver PRIVATE . "${generated}")
target_link_options(warpcheck_driver PRIVATE "LINKER:-soname,libcuda.so.1")
set_target_properties(warpcheck_driver PROPERTIES
  NO_SONAME ON OUTPUT_NAME driver LIBRARY_OUTPUT_DIRECTORY "${WARPCHECK_MODULE_DIR}")

add_subdirectory(libraries)
add_dependencies(warpcheck_simulator warpcheck_driver warpcheck_models)

if(WARPCHECK_BUILD_TESTS)
  add_executable(warpcheck-simulator-bench benchmark/speed.cu)
  add_subdirectory(tests)
endif()
