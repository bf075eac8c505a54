# Writes what the stand-in has in common with the toolkit's own runtime: the names of its functions
# and errors, and its symbol version.
function(warpcheck_describe_runtime soname directory)
  get_target_property(real_runtime CUDA::cudart IMPORTED_LOCATION)
  execute_process(COMMAND "${CMAKE_NM}" --dynamic --defined-only "${real_runtime}"
    OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL " T _*cuda[A-Za-z0-9_]+" functions "${symbols}")
  list(TRANSFORM functions REPLACE " T " "")
  # A program must call one of these before it can use a library that cannot be simulated.
  list(APPEND functions cusparseCreate cublasCreate_v2 cublasLtCreate cusolverDnCreate
    cusolverSpCreate cufftCreate cufftPlan1d cufftPlan2d cufftPlan3d cufftPlanMany
    curandCreateGenerator cudnnCreate cudssCreate)
  list(TRANSFORM functions REPLACE "(.+)" "\"export_function \\1\\\\n\"\n")
  string(JOIN "" functions ${functions})
  file(CONFIGURE OUTPUT "${directory}/exported_functions.inc" CONTENT "${functions}" @ONLY)

  find_file(WARPCHECK_CUDA_TYPES_HEADER driver_types.h
    PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH REQUIRED)
  file(STRINGS "${WARPCHECK_CUDA_TYPES_HEADER}" errors
    REGEX "^ *cuda(Success|Error[A-Za-z0-9]+) *= *[0-9]+")
  list(TRANSFORM errors REPLACE "^ *([A-Za-z0-9]+) *= *([0-9]+).*" "{\\2, \"\\1\"},\n")
  string(JOIN "" errors ${errors})
  file(CONFIGURE OUTPUT "${directory}/error_names.inc" CONTENT "${errors}" @ONLY)

  # The other libraries' functions stay without a version, and so match any.
  file(CONFIGURE OUTPUT "${directory}/exports.map"
    CONTENT "${soname} {\n  global: cuda*; __cuda*;\n  local: _Z*;\n};\n" @ONLY)
endfunction()
