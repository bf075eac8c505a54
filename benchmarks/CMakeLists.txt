add_executable(warpcheck-bench
  derived_data.cu
  device_data.cu
  ilu0.cpp
  jacobi.cpp
  main.cpp
  patterns.cpp
  products.cpp
  session.cpp
  solutions.cpp
  spmv.cpp
  triangular.cpp
  tridiagonal.cpp
  vectors.cpp)
target_link_libraries(warpcheck-bench PRIVATE warpcheck::kernels_cusparse warpcheck_reference CUDA::cusparse)
if(TARGET CUDA::cublas)
  target_link_libraries(warpcheck-bench PRIVATE CUDA::cublas)
  target_compile_definitions(warpcheck-bench PRIVATE WARPCHECK_HAVE_CUBLAS)
endif()
target_compile_options(warpcheck-bench PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>" "$<$<COMPILE_LANGUAGE:CXX>:-O1>")
