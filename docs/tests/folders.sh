#!/usr/bin/env bash
# Usage: folders.sh CHECKOUT
#
# Fails unless the architecture page lists exactly the folders of each part, and each folder includes
# only from those listed before it.
set -euo pipefail
cd "$1"

status=0
complain() {
  echo "docs/architecture.md: $1"
  status=1
}

for part in kernels simulator properties; do
  listed=$(sed -n "\\#^| In .$part/. |#,/^\$/p" docs/architecture.md | tail -n +3 | cut -d'|' -f2 | grep -oP '\w+(?=/)')
  present=$(find "$part" -mindepth 1 -maxdepth 1 -type d ! -name tests -printf '%f\n')
  differences=$(comm -3 <(sort <<<"$listed") <(sort <<<"$present") | xargs)
  [[ -z $differences ]] || complain "the table of $part/ and the tree differ in: $differences"

  allowed=" "
  for folder in $listed; do
    allowed+="$folder "
    while IFS=: read -r file used; do
      [[ $allowed == *" $used "* ]] || complain "$file includes from $used/, which is not above it"
    done < <(grep -roP --exclude-dir=tests '^#include "\K[\w.]+(?=/)' "$part/$folder")
  done
done
exit "$status"
