#!/usr/bin/env bash
# Usage: finding.sh KIND WARPCHECK
#
# Holds a kind's entry in findings.md to its word: the code draws that finding, the output is as shown and
# points to the entry, and the mended code passes.
set -euo pipefail
tests=$(cd "$(dirname "$0")" && pwd)
kind=$1
PATH=$(dirname "$2"):$PATH
# shellcheck source=cmake/tests/common.sh
source "$tests/../../cmake/tests/common.sh"
# shellcheck source=docs/tests/pages.sh
source "$tests/pages.sh"

check_exits() {
  if grep -q 'int main' "$kind.cu"; then
    local libraries=()
    ! grep -q cusparse "$kind.cu" || libraries=(-lcusparse)
    succeeds nvcc -cudart shared -arch=sm_80 -lineinfo -g "$kind.cu" -o program "${libraries[@]}"
    exits "$1" warpcheck run -- ./program
  else
    exits "$1" warpcheck check "$kind.cu" --device sim
  fi
}

parts=""
follow() {
  parts+=" $1"
  case $1 in
    cuda)
      printf %s "$2" >"$kind.cu"
      check_exits 1
      printed "warpcheck explain $kind"
      ! grep 'usual causes' "$log" | grep -qv "explain $kind" || fail "it draws another finding too"
      grep -qF "explain $kind" warpcheck-out/report.html || fail "the page does not point to the entry"
      ;;
    text) compare_output "$2" ;;
    diff) apply_diff "$2" && check_exits 0 ;;
  esac
}

succeeds warpcheck explain "$kind"
printed "Usual causes:"
! grep -qE '^```|\]\(' <(grep -v '^    ' "$log") || fail "explain prints Markdown"
for_each_block follow < <(awk -v kind="$kind" '/^## / { within = $2 == kind } within' "$tests/../findings.md")
[[ $parts == " cuda text diff" ]] || fail "the entry holds$parts, and not code, its output and a mend"
