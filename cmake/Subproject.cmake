# Keeps a parent's settings from breaking warpcheck. All of it is local to this folder.

# Only what the parent uses is built.
if(NOT WARPCHECK_INSTALL AND NOT WARPCHECK_BUILD_TESTS)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()

# Files are found by their names and places, and symbols by their names.
foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
  string(TOUPPER "${configuration}" configuration)
  set(CMAKE_${configuration}_POSTFIX "")
  foreach(kind IN ITEMS RUNTIME LIBRARY ARCHIVE)
    unset(CMAKE_${kind}_OUTPUT_DIRECTORY_${configuration})
  endforeach()
endforeach()
set(CMAKE_CXX_VISIBILITY_PRESET default)
set(CMAKE_CUDA_SEPARABLE_COMPILATION OFF)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_UNITY_BUILD OFF)

# Under fast math the harness would not see a NaN, and the kernels would miss their error bounds.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math>")
string(REGEX REPLACE "--?use_fast_math" "" CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS}")
get_directory_property(options COMPILE_OPTIONS)
string(REGEX REPLACE "--?use_fast_math" "" options "${options}")
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${options}")

# The parent's warnings are about its own code.
if(NOT WARPCHECK_WERROR)
  add_compile_options(-w)
endif()

# The kernels are built for those of the parent's cards that they support, and always hold PTX
# that the simulator takes.
if(CMAKE_CUDA_ARCHITECTURES STREQUAL "native")
  set(CMAKE_CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES_NATIVE}")
endif()
set(architectures ${CMAKE_CUDA_ARCHITECTURES})
list(FILTER architectures INCLUDE REGEX "^(7[5-9]|[89][0-9]|[1-9][0-9][0-9])")
if(NOT ";${architectures};" MATCHES ";(7.|8.|90)(-virtual)?;")
  list(APPEND architectures 75-virtual)
endif()
set(CMAKE_CUDA_ARCHITECTURES ${architectures})
