# Compiles through ccache where it is present, unless the caller has a launcher of their own.

find_program(WARPCHECK_CCACHE ccache DOC "ccache, or OFF to do without")
if(NOT WARPCHECK_CCACHE OR NOT PROJECT_IS_TOP_LEVEL
    OR DEFINED CMAKE_CXX_COMPILER_LAUNCHER OR DEFINED CMAKE_CUDA_COMPILER_LAUNCHER)
  function(warpcheck_names_own_sources)
  endfunction()
  return()
endif()

# With a base folder, paths are hashed as relative ones, so that all clones share their objects.
# The sloppiness is what precompiled headers need, and lets a file be cached just after its checkout.
set(launcher env CCACHE_DEPEND=1 CCACHE_INODECACHE=1
  CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_ctime,include_file_mtime)
set(CMAKE_CXX_COMPILER_LAUNCHER ${launcher} "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" "${WARPCHECK_CCACHE}")
set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
set(WARPCHECK_UNSHARED_LAUNCHER ${launcher} "${WARPCHECK_CCACHE}")

# warpcheck_names_own_sources(TARGET...)
#
# nvcc writes absolute paths into line tables and cannot be told not to, so a shared object file
# names the sources of the clone that compiled it. These targets' paths are shown to users, or
# compared by tests: their CUDA files are cached for each clone.
function(warpcheck_names_own_sources)
  set_target_properties(${ARGN} PROPERTIES CUDA_COMPILER_LAUNCHER "${WARPCHECK_UNSHARED_LAUNCHER}")
endfunction()
