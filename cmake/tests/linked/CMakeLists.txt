# A project whose checks reach its kernels in every way that CMake allows. Each library compiles a
# file of its own name, so that its command can be told from the others.
cmake_minimum_required(VERSION 3.24)
project(linked LANGUAGES CXX CUDA)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(warpcheck REQUIRED)

function(add_kernels name type)
  file(CONFIGURE OUTPUT ${name}.cu CONTENT "__global__ void ${name}() {}\n")
  add_library(${name} ${type} "${PROJECT_BINARY_DIR}/${name}.cu")
endfunction()

foreach(name IN ITEMS whole conditional chosen behind_import one_card named_cards unrelated)
  add_kernels(${name} STATIC)
endforeach()
add_kernels(objects OBJECT)
add_kernels(inner_objects OBJECT)
target_sources(whole PRIVATE $<TARGET_OBJECTS:inner_objects>)
add_library(linked::chosen ALIAS chosen)
add_library(vendor::import INTERFACE IMPORTED)
target_link_libraries(vendor::import INTERFACE behind_import)
set_target_properties(one_card PROPERTIES CUDA_ARCHITECTURES 80-real)
set_target_properties(named_cards PROPERTIES CUDA_ARCHITECTURES "90-real;80-real;86-real")

warpcheck_add_test(checks SOURCES ../../../examples/subjects.cpp $<TARGET_OBJECTS:objects>
  LIBRARIES $<LINK_LIBRARY:WHOLE_ARCHIVE,whole> $<$<PLATFORM_ID:Linux>:conditional>
    $<IF:$<CONFIG:Debug>,m,linked::chosen> vendor::import one_card named_cards)
