option(WARPCHECK_NEWEST_TARGET "Simulate code for the toolkit's newest card too, unless the project names several" ON)

# warpcheck_make_simulatable(TARGET)
#
# Gives a target that this project builds what the simulator needs: the shared CUDA runtime, PTX, and
# line numbers, which change no instruction. The targets that it is made of get the same, even those
# that are defined or linked after this call.
function(warpcheck_make_simulatable target)
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==]
    CALL _warpcheck_adapt [==[${target}]==] [==[${WARPCHECK_NEWEST_TARGET}]==])")
endfunction()

function(_warpcheck_adapt target with_newest)
  if(NOT TARGET ${target} OR target MATCHES "^warpcheck(::.*|_(kernels|kernels_cusparse|library|main))$")
    return()
  endif()
  get_target_property(aliased ${target} ALIASED_TARGET)
  if(aliased)
    set(target ${aliased})
  endif()
  get_target_property(done ${target} WARPCHECK_SIMULATABLE)
  if(done)
    return()
  endif()
  set_target_properties(${target} PROPERTIES WARPCHECK_SIMULATABLE ON)

  get_target_property(imported ${target} IMPORTED)
  get_target_property(type ${target} TYPE)
  if(NOT imported AND NOT type MATCHES "INTERFACE_LIBRARY|UTILITY")
    if(CMAKE_CUDA_COMPILER_ID STREQUAL "Clang")
      target_compile_options(${target} BEFORE PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--cuda-include-ptx=all>"
        "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<NOT:$<CONFIG:Debug,RelWithDebInfo>>>:-gline-tables-only>")
    else()
      _warpcheck_add_ptx(${target} "${with_newest}")
      target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>")
    endif()
    # CMake takes it that the loader knows the toolkit's folder, which it often does not.
    cmake_path(GET CUDA_cudart_LIBRARY PARENT_PATH runtime_dir)
    set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH "${runtime_dir}")
    set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
  endif()
  if(NOT imported)
    foreach(property IN ITEMS LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
      get_property(libraries TARGET ${target} PROPERTY ${property})
      if(libraries MATCHES "CUDA::cudart_static")
        string(REGEX REPLACE "CUDA::cudart_static([;>]|$)" "CUDA::cudart\\1" libraries "${libraries}")
        set_property(TARGET ${target} PROPERTY ${property} "${libraries}")
      endif()
    endforeach()
  endif()
  _warpcheck_parts_of(${target} parts)
  foreach(part IN LISTS parts)
    _warpcheck_adapt("${part}" "${with_newest}")
  endforeach()
endfunction()

# The names of what the target links, or takes objects from. Generator expressions have no value yet,
# so every word in them counts, whatever its condition.
function(_warpcheck_parts_of target result)
  set(text "")
  foreach(property IN ITEMS LINK_LIBRARIES INTERFACE_LINK_LIBRARIES INTERFACE_LINK_LIBRARIES_DIRECT)
    get_property(libraries TARGET ${target} PROPERTY ${property})
    list(APPEND text "${libraries}")
  endforeach()
  foreach(property IN ITEMS SOURCES INTERFACE_SOURCES LINK_OPTIONS INTERFACE_LINK_OPTIONS)
    get_property(items TARGET ${target} PROPERTY ${property})
    string(REGEX MATCHALL "<TARGET_(OBJECTS|FILE|LINKER_FILE):[^>]+" uses "${items}")
    list(APPEND text "${uses}")
  endforeach()
  string(REGEX MATCHALL "([-+./_0-9A-Za-z]|::)+" words "${text}")
  set(${result} "${words}" PARENT_SCOPE)
endfunction()

# nvcc optimizes differently for old and new cards, so there is PTX for both ends of the project's
# range. One card is no range, but what CMake fills in or what this machine has.
function(_warpcheck_add_ptx target with_newest)
  get_target_property(architectures ${target} CUDA_ARCHITECTURES)
  if(with_newest AND architectures MATCHES "^(native|[0-9]+[af]?(-real|-virtual)?)$")
    _warpcheck_try_newest_target(${target})
  endif()
  if(architectures STREQUAL "native")
    set(architectures ${CMAKE_CUDA_ARCHITECTURES_NATIVE})
    list(FILTER architectures INCLUDE REGEX "^[0-9]+-real$")
    if(NOT architectures)
      set(architectures 75-real)
    endif()
  elseif(architectures MATCHES "^all(-major)?$")
    # These have PTX for the newest already.
    set(architectures 75-real)
  endif()
  if(NOT architectures)
    return()
  endif()

  list(TRANSFORM architectures REPLACE "-(real|virtual)$" "" OUTPUT_VARIABLE range)
  list(SORT range COMPARE NATURAL)
  list(GET range 0 -1 ends)
  list(REMOVE_DUPLICATES ends)
  # The simulator runs the oldest on a card of compute capability 9.0.
  if(ends MATCHES "^[0-9][0-9][0-9]")
    list(PREPEND ends 90)
  endif()
  foreach(end IN LISTS ends)
    if(NOT ";${architectures};" MATCHES ";${end}(-virtual)?;")
      _warpcheck_add_target(${target} ${end})
    endif()
  endforeach()
endfunction()

function(_warpcheck_add_target target number)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--generate-code=arch=compute_${number},code=compute_${number}>")
endfunction()

# Only the compiler can tell whether a file builds for the toolkit's newest target, so a launcher
# takes the flag back where it does not.
function(_warpcheck_try_newest_target target)
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-arch OUTPUT_VARIABLE listed
    COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" numbers "${listed}")
  list(SORT numbers COMPARE NATURAL)
  list(GET numbers -1 newest)
  _warpcheck_add_target(${target} ${newest})
  get_property(launcher TARGET ${target} PROPERTY CUDA_COMPILER_LAUNCHER)
  set_property(TARGET ${target} PROPERTY CUDA_COMPILER_LAUNCHER
    bash "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/try_newest_target.sh" ${newest} ${launcher})
endfunction()
