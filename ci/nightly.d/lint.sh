#!/usr/bin/env bash
# Usage: ci/nightly.d/lint.sh
#
# Lints every file, whatever has passed before.
set -euo pipefail
WARPCHECK_LINT_CACHE='' exec "$(dirname "$0")/../lint"
