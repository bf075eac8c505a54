#!/usr/bin/env bash
# Usage: readme.sh CHECKOUT WARPCHECK
#
# Fails unless the command prints each line of the failure that the README shows.
set -euo pipefail
# shellcheck source=cmake/tests/common.sh
source "$1/cmake/tests/common.sh"

faulty=regressions/su2_2813_block_routing/faulty.cu
cp "$1/README.md" .
install -D "$1/$faulty" "$faulty"
PATH=$(dirname "$2"):$PATH
exits 1 warpcheck check "$faulty" --device sim
[[ $(blocks_of text) == FAIL* ]] || fail "README.md shows no failure"
printed_what_the_readme_shows
