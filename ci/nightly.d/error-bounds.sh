#!/usr/bin/env bash
# Tries the reference's error bounds on correct CPU solvers, with 100 times the data of ci/test.
set -euo pipefail
# shellcheck source=ci/environment.sh
source "$(dirname "$0")/../environment.sh"

WARPCHECK_TRIAL_SEEDS=100 "$build_dir/tests/reference_tests" --gtest_filter='*Bound.HoldsIn*'
