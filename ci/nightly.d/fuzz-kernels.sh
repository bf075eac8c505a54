#!/usr/bin/env bash
# Usage: ci/nightly.d/fuzz-kernels.sh [SECONDS]
#
# Fuzzes the shipped kernels, for ten minutes by default and with a new seed each day. It fails on a
# finding, or if memory grows: the median resident size of the last third of the run may be at most
# half as much again as that of the first. The corpus stays in fuzz-kernels/ of the build folder.
set -euo pipefail
# shellcheck source=ci/environment.sh
source "$(dirname "$0")/../environment.sh"

work=$build_dir/fuzz-kernels
mkdir -p "$work"
"$build_dir/bin/warpcheck" fuzz --device sim --time "${1:-600}" --jobs "$jobs" --coverage \
  --seed "$(date +%Y%m%d)" --out "$work" &
fuzzer=$!
sizes=()
while size=$(awk '$1 == "VmRSS:" { print $2 }' "/proc/$fuzzer/status" 2>/dev/null) && [[ -n $size ]]; do
  sizes+=("$size")
  sleep 1
done
wait "$fuzzer"

median() { printf '%s\n' "$@" | sort -n | sed -n "$(($# / 2 + 1))p"; }
third=$((${#sizes[@]} / 3))
early=$(median "${sizes[@]:0:third}")
late=$(median "${sizes[@]: -third}")
say "resident: $((early / 1024)) MiB in the first third, $((late / 1024)) MiB in the last"
((2 * late <= 3 * early))
