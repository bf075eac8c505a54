#!/usr/bin/env bash
# Usage: benchmarks/guidance.sh [SECONDS [guided|unguided]...]
#
# Fuzzes each rare fault of the tests with ten seeds and an empty corpus, with guidance and without,
# for at most SECONDS (60) a run. Prints how often it was found and, for those runs, the median
# number of cases and the median and longest CPU time, shrinking included. CASES limits a run too.
set -euo pipefail
# shellcheck source=ci/environment.sh
source "$(dirname "$0")/../ci/environment.sh"

seconds=${1:-60}
modes=("${@:2}")
((${#modes[@]} > 0)) || modes=(guided unguided)
warpcheck=$build_dir/bin/warpcheck
faults=$build_dir/tests/rare_faults.so
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
TIMEFORMAT='%U %S'

median() { sort -g | awk '{ v[NR] = $1 } END { print NR ? v[int(NR / 2) + 1] : "-" }'; }

echo "| Fault | Search | Found, of 10 | Cases | CPU s | Longest |"
echo "|---|---|---|---|---|---|"
for subject in $("$warpcheck" list "$faults" --subject 'rare_*' | cut -f1); do
  for mode in "${modes[@]}"; do
    flags=(--subject "$subject" --device sim --jobs "$jobs" --time "$seconds" --max-failures 1)
    [[ $mode == guided ]] || flags+=(--unguided)
    [[ -z ${CASES:-} ]] || flags+=(--max-cases "$CASES")
    truncate --size=0 "$work/cases" "$work/seconds"
    for seed in {1..10}; do
      rm -rf "$work/out"
      status=0
      { time "$warpcheck" fuzz "$faults" "${flags[@]}" --seed "$seed" --out "$work/out" >/dev/null 2>&3; } \
        3>&2 2>"$work/time" || status=$?
      ((status <= 1)) || exit "$status"
      ((status == 1)) || continue
      sed -n 's/^ *"cases": \([0-9]*\).*/\1/p' "$work/out/report.json" >>"$work/cases"
      awk '{ printf "%.1f\n", $1 + $2 }' "$work/time" >>"$work/seconds"
    done
    echo "| $subject | $mode | $(wc -l <"$work/cases") | $(median <"$work/cases")" \
      "| $(median <"$work/seconds") | $(sort -g "$work/seconds" | tail -1 | median) |"
  done
done
