# The files of the build's prefix that are not compiled: headers for `check FILE.cu`, and starters
# for `new`. The target warpcheck_copies keeps them up to date.

# warpcheck_copy_to_prefix(FILE PLACE)
function(warpcheck_copy_to_prefix original place)
  set_property(GLOBAL APPEND PROPERTY WARPCHECK_COPIES "${original}" "${PROJECT_BINARY_DIR}/${place}")
endfunction()

# warpcheck_copy_headers_to_prefix(FOLDER)
function(warpcheck_copy_headers_to_prefix folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.hpp")
  foreach(header IN LISTS headers)
    warpcheck_copy_to_prefix("${folder}/${header}" include/${header})
  endforeach()
endfunction()

# Call it once all copies have been asked for.
function(warpcheck_add_copies_target)
  get_property(pairs GLOBAL PROPERTY WARPCHECK_COPIES)
  while(pairs)
    list(POP_FRONT pairs original copy)
    cmake_path(GET copy FILENAME name)
    add_custom_command(OUTPUT "${copy}" DEPENDS "${original}" COMMENT "Copying ${name}" VERBATIM
      COMMAND "${CMAKE_COMMAND}" -E copy "${original}" "${copy}")
    list(APPEND copies "${copy}")
  endwhile()
  add_custom_target(warpcheck_copies DEPENDS ${copies})
endfunction()
