#!/usr/bin/env bash
# Usage: follow.sh PAGE BUILD_FOLDER
#
# Follows the tutorial or a how-to in an empty folder, against an installed prefix. A block is saved if the
# paragraph before it ends in "as `FILE`:". Otherwise commands are run, their output is compared, and
# diffs are applied.
set -euo pipefail
tests=$(cd "$(dirname "$0")" && pwd)
page=$1
# shellcheck source=cmake/tests/common.sh
source "$tests/../../cmake/tests/common.sh"
# shellcheck source=docs/tests/pages.sh
source "$tests/pages.sh"

follow() {
  local saved=$' as `([^`]+)`:$'
  if [[ $3 =~ $saved ]]; then
    install -D -m 644 <(printf %s "$2") "${BASH_REMATCH[1]}"
    return
  fi
  case $1 in
    sh) run_commands "$2" ;;
    text) [[ ! -e $scratch/transcript ]] || compare_output "$2" ;;
    diff) apply_diff "$2" ;;
    *) fail "nothing says what to do with this block of $1: $2" ;;
  esac
}

case ${page##*/} in
  kokkos.md) [[ -n ${Kokkos_ROOT:-} ]] || { echo "Kokkos_ROOT is not set" && exit 77; } ;;
  meson*) command -v meson || { echo "Meson is missing: ci/setup docs" && exit 77; } ;;
esac

succeeds cmake --install "$2" --prefix prefix --component Unspecified
export PATH=$scratch/prefix/bin:$PATH
mkdir project
cd project
for_each_block follow <"$page"
[[ -e $scratch/transcript ]] || fail "the page has no command"
