#!/usr/bin/env bash
# The default check must miss each rare fault, and `fuzz` find it within 60 seconds with ten seeds.
set -euo pipefail
# shellcheck source=ci/environment.sh
source "$(dirname "$0")/../environment.sh"

work=$build_dir/rare-faults
mkdir -p "$work"
"$build_dir/bin/warpcheck" check "$build_dir/tests/rare_faults.so" --subject 'rare_*' --device sim \
  --out "$work" | grep -v '^ '
"$root/benchmarks/guidance.sh" 60 guided | tee "$work/table.md"
awk -F'|' 'NR > 2 && $4 != " 10 " { missed = 1 } END { exit missed || NR < 3 }' "$work/table.md"
