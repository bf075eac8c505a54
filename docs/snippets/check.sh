#!/usr/bin/env bash
# Usage: check.sh CHECKOUT
#
# Fails unless each block of C++, CUDA or CMake in the README, the manual and the example's README
# stands, line for line but for indentation, in a file that the tests build: the CMakeLists.txt of
# docs/snippets/, examples/ or the tests' suite, a source that one of them names, or warpcheck's own.
# The pages that docs/tests/ follows are compiled there.
set -euo pipefail
shopt -s globstar nullglob
cd "$1"

unindented() { sed 's/^ *//'; }

sources=()
for list in {docs/snippets,examples/**,cmake/tests/suite/**}/CMakeLists.txt; do
  folder=${list%/*}
  for file in "$folder"/{CMakeLists.txt,*.cpp,*.cu}; do
    if [[ $file == */CMakeLists.txt ]] || grep -qwF "${file##*/}" <(sed 's/#.*//' "$folder/CMakeLists.txt"); then
      sources+=($'\n'"$(unindented <"$file")"$'\n')
    fi
  done
done

for file in regressions/*/faulty.cu {harness/worker,properties/operations,simulator/checkers}/*pp; do
  sources+=($'\n'"$(unindented <"$file")"$'\n')
done

status=0 checked=0
complain() {
  echo "$page:$first: $1"
  status=1
}

check_block() {
  local source
  case $language in
    cpp | cuda | cmake) ;;
    sh | text | json | xml | yaml) return ;;
    *) complain "say what the block holds: cpp, cuda, cmake, sh, text, json, xml or yaml" && return ;;
  esac
  checked=$((checked + 1))
  for source in "${sources[@]}"; do
    [[ $source != *$'\n'"$block"* ]] || return 0
  done
  complain "no compiled file of docs/snippets/ or examples/ holds this snippet as it is"
}

for page in README.md {docs,examples}/**/*.md; do
  case $page in examples/build*/* | docs/how-to/* | docs/tutorial.md | docs/findings.md) continue ;; esac
  number=0 first=0
  while IFS= read -r line || [[ -n $line ]]; do
    number=$((number + 1))
    if [[ $line != '```'* && $line != '~~~'* ]]; then
      block+=$line$'\n'
    elif ((first == 0)); then
      first=$number language=${line:3} block=""
    else
      check_block
      first=0
    fi
  done < <(unindented <"$page")
  ((first == 0)) || complain "the block is never closed"
done
echo "checked $checked snippets"
((checked > 0)) && exit "$status"
