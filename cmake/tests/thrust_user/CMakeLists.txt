# A library that takes Thrust's types from a program which knows nothing of warpcheck.
cmake_minimum_required(VERSION 3.22)
project(thrust_user LANGUAGES CXX CUDA)
find_package(warpcheck REQUIRED)

file(CONFIGURE OUTPUT norm.cu CONTENT [[
#include <thrust/complex.h>
float squared(thrust::complex<float> z) { return thrust::norm(z); }
]])
file(CONFIGURE OUTPUT main.cu CONTENT [[
#include <thrust/complex.h>
float squared(thrust::complex<float> z);
int main() { return static_cast<int>(squared({3, 4})); }
]])
add_library(norm "${PROJECT_BINARY_DIR}/norm.cu")
warpcheck_make_simulatable(norm)
add_executable(bystander "${PROJECT_BINARY_DIR}/main.cu")
target_link_libraries(bystander PRIVATE norm)
