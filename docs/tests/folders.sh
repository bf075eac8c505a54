#!/usr/bin/env bash
# Usage: folders.sh CHECKOUT
#
# Fails unless the architecture page lists exactly the folders of each part, and each folder includes
# only from those listed before it. properties/ may also use the harness's text/, model/ and operands/.
set -euo pipefail
cd "$1"

status=0
complain() {
  echo "docs/architecture.md: $1"
  status=1
}

for part in kernels simulator harness properties; do
  listed=$(sed -n "\\#^| In .$part/. |#,/^\$/p" docs/architecture.md | tail -n +3 | cut -d'|' -f2 | grep -oP '\w+(?=/)')
  present=$(find "$part" -mindepth 1 -maxdepth 1 -type d ! -name tests -printf '%f\n')
  differences=$(comm -3 <(sort <<<"$listed") <(sort <<<"$present") | xargs)
  [[ -z $differences ]] || complain "the table of $part/ and the tree differ in: $differences"

  allowed=" "
  [[ $part != properties ]] || allowed=" text model operands "
  for folder in $listed; do
    allowed+="$folder "
    while IFS=: read -r file used; do
      [[ $allowed == *" $used "* ]] || complain "$file includes from $used/, which is not above it"
    done < <(grep -roP --exclude-dir=tests '^#include "\K[\w.]+(?=/)' "$part/$folder")
  done
done

# Public headers are included by <...>, so each part is held to those of the parts that it may use.
while read -r part foreign; do
  for other in $foreign; do
    while IFS= read -r file; do
      complain "$file includes a public header of $other/"
    done < <(find "$other" -path '*/include/*.hpp' | sed -E 's#.*/include/(.*)#include <\1>#' |
      grep -rlFf - --exclude-dir=tests --include='*pp' --include='*.cu*' "$part")
  done
done <<END
kernels reference simulator harness properties
reference kernels simulator harness properties
simulator kernels reference harness properties
harness kernels properties
END
exit "$status"
