#!/usr/bin/env bash
# Usage: ci/nightly.d/fuzz-case-files.sh [SECONDS]
#
# Fuzzes the reader and writer of case files with libFuzzer under ASan and UBSan, for ten minutes by
# default. The corpus, and any input that fails, stay in fuzz-case-files/ of the build folder.
set -euo pipefail
# shellcheck source=ci/environment.sh
source "$(dirname "$0")/../environment.sh"

"$root/ci/setup" fuzz
work=$build_dir/fuzz-case-files
mkdir -p "$work/corpus"
cd "$work"

# The reference and the Matrix Market writer are linked, but never called.
clang++-19 -std=c++20 -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined,float-cast-overflow \
  -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -I"$root"/{{harness,properties}{,/include},reference/include} \
  -isystem "$(dirname "$(realpath "$(find_nvcc)")")/../include" \
  "$root"/{harness/{cases,model,operands},properties/{generators,operations}}/*.cpp \
  "$root/harness/tests/case_file_fuzzer.cpp" \
  "$build_dir"/lib/libwarpcheck{,_reference}.a -lrapidcheck -lfmt -lz -o fuzzer

cp "$root"/harness/tests/format_*/*.json corpus
for file in "$root"/regressions/*/case.json; do
  cp "$file" "corpus/$(basename "$(dirname "$file")")"
done
./fuzzer corpus "-max_total_time=${1:-600}" -timeout=30 -verbosity=0 -print_funcs=0 -print_final_stats=1
