#!/usr/bin/env bash
# check.sh on a small manual, right and in several ways wrong.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=cmake/tests/common.sh
source "$here/../../cmake/tests/common.sh"

mkdir -p docs/snippets examples
echo 'add_executable(a built.cpp)  # not idle.cpp' >docs/snippets/CMakeLists.txt
echo 'project(b)' >examples/CMakeLists.txt
printf '{\n  first();\n  second();\n  third();\n}\n' >docs/snippets/built.cpp
echo 'idle();' >docs/snippets/idle.cpp

# page LANGUAGE LINE...
page() { printf '%s\n' '# Title' '```'"$1" "${@:2}" '```'; }
page cmake 'project(b)' >README.md

is_caught() {
  page "$@" >docs/page.md
  exits 1 "$here/check.sh" .
  printed "docs/page.md:2: "
}

page cpp 'first();' 'second();' >docs/page.md
succeeds "$here/check.sh" .
printed "checked 2 snippets"
is_caught cpp 'first();' 'second(2);'
is_caught cpp 'first();' 'third();'
is_caught cuda 'irst();'
is_caught cpp 'idle();'
is_caught cmake 'project(c)'
is_caught '' 'first();'
is_caught c++ 'first();'
