# warpcheck_write_prefix(FILE PREFIX)
#
# Writes the source that tells a program where warpcheck's files are. It is compiled with the program,
# so that the installed library holds no path, and a prefix can be moved.
function(warpcheck_write_prefix file prefix)
  file(CONFIGURE OUTPUT "${file}" @ONLY CONTENT [[
extern "C" const char warpcheck_linked_prefix[];
const char warpcheck_linked_prefix[] = R"prefix(@prefix@)prefix";
]])
endfunction()

# warpcheck_add_prefix_library(PREFIX): the same, as the target warpcheck_prefix.
function(warpcheck_add_prefix_library prefix)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/warpcheck_prefix.cpp")
  warpcheck_write_prefix("${source}" "${prefix}")
  add_library(warpcheck_prefix STATIC EXCLUDE_FROM_ALL "${source}")
  set_target_properties(warpcheck_prefix PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()
