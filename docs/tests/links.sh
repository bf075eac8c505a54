#!/usr/bin/env bash
# Usage: links.sh CHECKOUT
#
# Fails unless each relative link of the manual leads to a file, and to a heading if it names one.
set -euo pipefail
shopt -s globstar
cd "$1"

anchors_of() { sed -n 's/^#\+ //p' "$1" | tr '[:upper:] ' '[:lower:]-' | tr -cd '[:alnum:]_\n-'; }

status=0
for page in *.md docs/**/*.md examples/{,solver/}README.md; do
  while IFS='#' read -r file anchor; do
    target=$page
    [[ -z $file ]] || target=$(dirname "$page")/$file
    if [[ ! -e $target ]] || { [[ -n $anchor ]] && ! grep -qxF -- "$anchor" <(anchors_of "$target"); }; then
      echo "$page: nothing is at $file${anchor:+#$anchor}"
      status=1
    fi
  done < <(grep -oP '[^[]\]\(\K(?!https?:)[^)]+' "$page")
done
exit "$status"
