#!/usr/bin/env bash
# Usage: ci/nightly.d/seeds.sh [FLAG...]
#
# Looks for false alarms: runs 100 seeds of the random stage, in the simulator, on the correct kernels
# of the tests, the twins of the faulty ones, and the starters. The flags go to `warpcheck check`. The
# reports and any failures stay in seeds/ of the build folder.
set -euo pipefail
# shellcheck source=ci/environment.sh
source "$(dirname "$0")/../environment.sh"

check() {
  "$build_dir/bin/warpcheck" check --device sim --skip-sweep --seeds 100 --jobs "$jobs" \
    --out "$build_dir/seeds/$1" "${@:2}"
}

check correct "$build_dir/tests/correct_kernels.so" "$@"
check twins "$build_dir/tests/faulty_kernels.so" --subject '*_twin' "$@"
check starters "$root"/properties/starters/*.cu "$@"
