# What the stand-ins have in common with the toolkit's own libraries: the names of their functions and
# errors, and the runtime's symbol version.

# The functions of a library whose names match.
function(_warpcheck_functions_of library pattern result)
  get_target_property(file ${library} IMPORTED_LOCATION)
  execute_process(COMMAND "${CMAKE_NM}" --dynamic --defined-only "${file}"
    OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL " T ${pattern}[A-Za-z0-9_]+" functions "${symbols}")
  list(TRANSFORM functions REPLACE " T " "")
  set(${result} ${${result}} ${functions} PARENT_SCOPE)
endfunction()

function(_warpcheck_write_exports file)
  set(functions ${ARGN})
  list(REMOVE_DUPLICATES functions)
  list(TRANSFORM functions REPLACE "(.+)" "\"export_function \\1\\\\n\"\n")
  string(JOIN "" functions ${functions})
  file(CONFIGURE OUTPUT "${file}" CONTENT "${functions}" @ONLY)
endfunction()

function(_warpcheck_write_errors file header pattern)
  file(STRINGS "${header}" errors REGEX "^ *(${pattern}) *= *[0-9]+")
  list(TRANSFORM errors REPLACE "^ *([A-Za-z0-9_]+) *= *([0-9]+).*" "{\\2, \"\\1\"},\n")
  string(JOIN "" errors ${errors})
  file(CONFIGURE OUTPUT "${file}" CONTENT "${errors}" @ONLY)
endfunction()

function(warpcheck_describe_runtime soname directory)
  # A program must call one of these before it can use a library that has no model.
  set(exported cublasCreate_v2 cublasLtCreate cusolverDnCreate cusolverSpCreate cufftCreate cufftPlan1d
    cufftPlan2d cufftPlan3d cufftPlanMany curandCreateGenerator cudnnCreate cudssCreate)
  _warpcheck_functions_of(CUDA::cudart "_*cuda" exported)
  _warpcheck_functions_of(CUDA::cusparse cusparse exported)
  if(TARGET CUDA::cublas)
    _warpcheck_functions_of(CUDA::cublas cublas exported)
  endif()
  _warpcheck_write_exports("${directory}/exported_functions.inc" ${exported})

  find_file(WARPCHECK_CUDA_TYPES_HEADER driver_types.h
    PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH REQUIRED)
  _warpcheck_write_errors("${directory}/error_names.inc" "${WARPCHECK_CUDA_TYPES_HEADER}"
    "cudaSuccess|cudaError[A-Za-z0-9]+")

  # The other libraries' functions stay without a version, and so match any.
  file(CONFIGURE OUTPUT "${directory}/exports.map"
    CONTENT "${soname} {\n  global: cuda*; __cuda*;\n  local: _Z*;\n};\n" @ONLY)
endfunction()

# Not every toolkit has a stub of the driver, so this goes by its header.
function(warpcheck_describe_driver directory)
  find_file(WARPCHECK_DRIVER_HEADER cuda.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH REQUIRED)
  file(STRINGS "${WARPCHECK_DRIVER_HEADER}" lines REGEX "CUDAAPI +cu|# *define +cu[A-Z]")
  string(REGEX REPLACE "PTSZ\\(([A-Za-z0-9_]+)" " \\1 \\1_ptsz" lines "${lines}")
  string(REGEX REPLACE "PTDS\\(([A-Za-z0-9_]+)" " \\1 \\1_ptds" lines "${lines}")
  string(REGEX MATCHALL "cu[A-Z][A-Za-z0-9_]+" functions "${lines}")
  _warpcheck_write_exports("${directory}/driver_functions.inc" ${functions})
  _warpcheck_write_errors("${directory}/driver_error_names.inc" "${WARPCHECK_DRIVER_HEADER}"
    "CUDA_SUCCESS|CUDA_ERROR_[A-Z0-9_]+")
endfunction()
