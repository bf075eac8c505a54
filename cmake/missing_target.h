// try_newest_target.sh puts this ahead of a file that it compiles without the newest target. The
// harness finds the symbol in the program that links the file, and adds its text to the report.
#pragma once

#define WARPCHECK_DOES_NOT_COMPILE "does not compile for it"
#define WARPCHECK_SHARES_THRUST_TYPES \
  "shares Thrust's types with other files, and their names depend on the targets"
#define WARPCHECK_QUOTED(word) #word
#define WARPCHECK_TEXT_OF(macro) WARPCHECK_QUOTED(macro)

extern "C" __attribute__((weak, visibility("default"))) const char warpcheck_missing_target[] =
    "not run for compute_" WARPCHECK_TEXT_OF(WARPCHECK_TARGET) ": " __BASE_FILE__
                                                               " " WARPCHECK_CAUSE;
