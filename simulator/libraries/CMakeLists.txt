# The simulator loads this when a program first calls cuSPARSE or cuBLAS. It needs their headers only.
add_library(warpcheck_models MODULE
  model.cpp dense.cu products.cu solvers.cu
  cusparse/conversions.cpp cusparse/descriptors.cpp cusparse/products.cpp
  cusparse/spgemm.cpp cusparse/spsv.cpp cusparse/tridiagonal.cpp)
target_include_directories(warpcheck_models PRIVATE . ../protocol/include)
target_include_directories(warpcheck_models SYSTEM PRIVATE
  "$<TARGET_PROPERTY:CUDA::cusparse,INTERFACE_INCLUDE_DIRECTORIES>")
target_compile_definitions(warpcheck_models PRIVATE DISABLE_CUSPARSE_DEPRECATED)
# These are marked for removal.
if(WARPCHECK_HAVE_BSRILU02 AND WARPCHECK_HAVE_BSRSV2)
  target_sources(warpcheck_models PRIVATE cusparse/factors.cpp)
endif()
if(TARGET CUDA::cublas)
  target_sources(warpcheck_models PRIVATE cublas.cpp)
endif()
target_compile_options(warpcheck_models PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O0>")
target_link_libraries(warpcheck_models PRIVATE CUDA::cudart)
set_target_properties(warpcheck_models PROPERTIES
  OUTPUT_NAME models LIBRARY_OUTPUT_DIRECTORY "${WARPCHECK_MODULE_DIR}" CUDA_ARCHITECTURES 75-virtual
  CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
