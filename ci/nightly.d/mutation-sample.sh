#!/usr/bin/env bash
# Measures the sweep, with no random cases, on the shipped kernels: the lines that it covers, and
# the share of a seeded sample of 1,000 mutants that it kills, beside that of a conventional test.
set -euo pipefail
# shellcheck source=ci/environment.sh
source "$(dirname "$0")/../environment.sh"

work=$build_dir/mutation-sample
warpcheck() { "$build_dir/bin/warpcheck" "$@" --random-cases 0 --device sim --jobs "$jobs"; }

warpcheck check --coverage --out "$work/coverage" | grep -E '^(FAIL|never launched|kernel coverage)'
awk -F: '$1 == "LF" { all += $2 } $1 == "LH" { hit += $2 } END { exit !(all && hit >= 0.98 * all) }' \
  "$work/coverage/coverage.info"

say "a conventional test:"
warpcheck mutate --sample 1000 --conventional --out "$work/conventional" | grep '^mutation score'
say "the sweep:"
warpcheck mutate --sample 1000 --thorough --min-score 90 --out "$work/checks"
