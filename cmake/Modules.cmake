# warpcheck_add_module(NAME SOURCES file... [LIBRARIES target...] [DIRECTORY dir])
#
# Builds subjects into NAME.so, which `warpcheck check` takes like a .cu file. The target is
# warpcheck_module_NAME.
function(warpcheck_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DIRECTORY" "SOURCES;LIBRARIES")
  if(NOT arg_DIRECTORY)
    set(arg_DIRECTORY "${WARPCHECK_MODULE_DIR}")
  endif()
  add_library(warpcheck_module_${name} MODULE ${arg_SOURCES})
  target_link_libraries(warpcheck_module_${name} PRIVATE warpcheck_headers ${arg_LIBRARIES})
  set_target_properties(warpcheck_module_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${arg_DIRECTORY}")
endfunction()

# All that a file of subjects needs.
add_library(warpcheck_headers INTERFACE)
target_include_directories(warpcheck_headers INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/harness/include>"
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/properties/include>")
target_link_libraries(warpcheck_headers INTERFACE CUDA::cudart)
target_compile_features(warpcheck_headers INTERFACE cxx_std_17 "${WARPCHECK_CUDA_17}")
