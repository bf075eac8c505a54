warpcheck_add_module(shipped SOURCES products.cpp solvers.cpp LIBRARIES warpcheck::kernels)
warpcheck_add_module(cusparse SOURCES cusparse.cpp cusparse_layouts.cpp
  LIBRARIES warpcheck::kernels_cusparse CUDA::cusparse)
if(TARGET CUDA::cublas)
  target_sources(warpcheck_module_cusparse PRIVATE cublas.cpp)
  target_link_libraries(warpcheck_module_cusparse PRIVATE CUDA::cublas)
endif()
