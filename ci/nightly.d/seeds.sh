#!/usr/bin/env bash
# Usage: ci/nightly.d/seeds.sh [FLAG...]
#
# Looks for false alarms: runs 100 seeds of the random stage on the correct kernels of the tests, in
# the simulator. The flags go to `warpcheck check`. The report and any failures
# stay in seeds/ of the build folder.
set -euo pipefail
# shellcheck source=ci/environment.sh
source "$(dirname "$0")/../environment.sh"

"$build_dir/bin/warpcheck" check "$build_dir/tests/correct_kernels.so" --device sim --skip-sweep \
  --seeds 100 --jobs "$jobs" --out "$build_dir/seeds" "$@"
