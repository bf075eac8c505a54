# What a top-level build gets when nothing else is asked for. A parent project decides for itself.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
  # PTX runs in the simulator and, compiled by the driver, on every card from 7.5 up.
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual CACHE STRING "CUDA architectures")
endif()
