# The environment in which tests build other projects, with this one's tools.
cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_dir)
cmake_path(GET CMAKE_CUDA_COMPILER PARENT_PATH nvcc_dir)
list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_include_dir)
set(WARPCHECK_TOOLS_ENVIRONMENT
  "PATH=path_list_prepend:${cmake_dir}" "PATH=path_list_prepend:${nvcc_dir}"
  "CXX=set:${CMAKE_CXX_COMPILER}" "CUDACXX=set:${CMAKE_CUDA_COMPILER}"
  "CMAKE_GENERATOR=set:${CMAKE_GENERATOR}" "CUDA_INCLUDE_DIR=set:${cuda_include_dir}")
