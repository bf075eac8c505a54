#!/usr/bin/env bash
# Usage: ci/nightly.d/seeds.sh [FLAG...]
#
# Looks for false alarms: runs 100 seeds of the random stage on the correct kernels of the tests, in
# the simulator. The flags go to `warpcheck check`. The report and the cases of a seed that does not
# pass stay in seeds/ of the build folder.
set -euo pipefail
# shellcheck source=ci/environment.sh
source "$(dirname "$0")/../environment.sh"

work=$build_dir/seeds
rm -rf "$work"
mkdir -p "$work"

failed=()
for seed in {1..100}; do
  if "$build_dir/bin/warpcheck" check "$build_dir/tests/correct_kernels.so" --device sim \
    --skip-sweep --seed "$seed" --jobs "$jobs" --out "$work/$seed" "$@" >"$work/log" 2>&1; then
    rm -r "${work:?}/$seed"
  else
    cat "$work/log"
    failed+=("$seed")
  fi
done

if ((${#failed[@]} > 0)); then
  say "these seeds did not pass: ${failed[*]}"
  exit 1
fi
say "all 100 seeds passed"
