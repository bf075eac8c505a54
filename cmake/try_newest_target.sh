#!/usr/bin/env bash
# Usage: try_newest_target.sh NUMBER COMMAND...
#
# A compiler launcher. The command asks nvcc for the PTX of compute_NUMBER among others. If that would
# break the build, the file is compiled without it, and its object says so: see missing_target.h.
set -uo pipefail
number=$1
shift

without_it=()
previous=""
for word; do
  [[ $previous != -o ]] || object=$word
  [[ $word == "--generate-code=arch=compute_$number,code=compute_$number" ]] || without_it+=("$word")
  previous=$word
done

# The names of Thrust's types depend on the targets, so a function that takes one would be lost to
# files that are compiled without this launcher.
shares_thrust_types() {
  nm --extern-only "$object" 2>/dev/null | grep -E 'THRUST_[0-9]+_SM_' |
    grep -vE ' (DW\.ref\.)?_Z[A-Z]*(6thrust|3cub|4cuda|St|Sa|9__gnu_cxx)' >/dev/null
}

if ! printed=$("$@" 2>&1); then
  cause=DOES_NOT_COMPILE
elif shares_thrust_types; then
  cause=SHARES_THRUST_TYPES
else
  [[ -z $printed ]] || printf '%s\n' "$printed" >&2
  exit 0
fi
exec "${without_it[@]}" -include "$(dirname "$0")/missing_target.h" \
  "-DWARPCHECK_TARGET=$number" "-DWARPCHECK_CAUSE=WARPCHECK_$cause"
