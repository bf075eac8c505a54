#!/usr/bin/env bash
# Usage: ci/nightly.d/fuzz-matrix-market.sh [SECONDS]
#
# Fuzzes the Matrix Market reader and writer with libFuzzer under ASan and UBSan, for ten minutes by
# default. The corpus, and any input that fails, stay in fuzz-matrix-market/ of the build folder.
set -euo pipefail
# shellcheck source=ci/environment.sh
source "$(dirname "$0")/../environment.sh"

"$root/ci/setup" fuzz
formats=$root/harness/formats
work=$build_dir/fuzz-matrix-market
mkdir -p "$work/corpus"
cd "$work"

clang++-19 -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined,float-cast-overflow \
  -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS \
  -I"$root/harness" -I"$root/reference/include" -isystem /usr/include/eigen3 \
  "$formats"/*.cpp "$root/reference/src/block_matrix.cpp" \
  "$formats/tests/matrix_market_fuzzer.cpp" -lfmt -lz -o fuzzer

seed() { printf '%%%%MatrixMarket %b' "$2" >"corpus/$1"; }
seed blocks 'matrix coordinate real general\n% ISTL_STRUCT blocked 2 3\n4 6 3\n4 1 1.5D+03\n1 6 -.5\n1 6 1.0-100\n'
seed pattern 'matrix coordinate pattern symmetric\r\n3 3 3\r\n2 1\r\n2 3\r\n1 1\r\n'
seed skew 'matrix array integer skew-symmetric\n3 3\n1\n-2\n+3'
seed column 'matrix array double general\n3 1\n1e-400 0\t4.9e-324\n'
seed vector 'vector coordinate real general\n3 2\n3 5\n1 4 % remark\n'
seed amgx 'matrix coordinate real general\n%%AMGX 1 diagonal rhs solution base0\n2 2 1\n0 1 3\n4\n5\n2\n6\n7\n2\n0\n0\n'
gzip -c corpus/blocks >corpus/gzip
iconv -f ASCII -t UTF-16 corpus/pattern >corpus/utf16

./fuzzer corpus "-max_total_time=${1:-600}" -timeout=10 -malloc_limit_mb=256 -verbosity=0 -print_final_stats=1
