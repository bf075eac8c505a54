#!/usr/bin/env bash
# Measures the checks on the shipped kernels: the lines that they cover, and the share of a seeded
# sample of 1,000 mutants that they kill, beside that of a conventional test.
set -euo pipefail
# shellcheck source=ci/environment.sh
source "$(dirname "$0")/../environment.sh"

work=$build_dir/mutation-sample
warpcheck() { "$build_dir/bin/warpcheck" "$@" --device sim --jobs "$jobs"; }

warpcheck check --coverage --out "$work/coverage" | grep -E '^(FAIL|never launched|kernel coverage)'
awk -F: '$1 == "LF" { all += $2 } $1 == "LH" { hit += $2 } END { exit !(all && hit >= 0.98 * all) }' \
  "$work/coverage/coverage.info"

say "a conventional test:"
warpcheck mutate --sample 1000 --conventional --out "$work/conventional" | grep '^mutation score'
say "the default checks:"
warpcheck mutate --sample 1000 --thorough --min-score 90 --out "$work/checks"
