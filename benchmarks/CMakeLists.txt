add_executable(warpcheck-bench
  device_data.cu
  ilu0.cpp
  jacobi.cpp
  main.cpp
  patterns.cpp
  session.cpp
  solutions.cpp
  spmv.cpp
  tridiagonal.cpp)
target_link_libraries(warpcheck-bench PRIVATE warpcheck::kernels_cusparse warpcheck_reference)
target_compile_options(warpcheck-bench PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>" "$<$<COMPILE_LANGUAGE:CXX>:-O1>")
