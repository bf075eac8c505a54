#!/usr/bin/env bash
# Usage: density.sh CHECKOUT
#
# Fails unless each page has a block of code for every 200 words, those of tables included, and no
# longer stretch of prose without one. Derivations and figures are left out.
set -euo pipefail
shopt -s extglob
cd "$1"

awk -v most=200 '
  function complain(what) { print page ": " what; status = 1 }
  function end_stretch() { if (prose > most) complain(prose " words of prose with no code, up to line " line); prose = 0 }
  function end_page() {
    end_stretch()
    if (words > most * blocks) complain(words " words, but " blocks " blocks of code")
    all_words += words; all_blocks += blocks; words = blocks = 0
  }
  FNR == 1 { end_page(); page = FILENAME }
  { line = FNR }
  /^```/ { in_code = !in_code; if (in_code) { ++blocks; end_stretch() } next }
  !in_code {
    gsub(/\]\([^)]*\)/, "")
    for (i = 1; i <= NF; ++i) if ($i ~ /[A-Za-z0-9]/) { ++words; prose += $1 != "|" }
  }
  END { end_page(); print all_words " words, " all_blocks " blocks of code"; exit status }
' README.md docs/!(error-bounds*|performance|measurements).md docs/how-to/*.md
