#!/usr/bin/env bash
# Usage: ci/nightly.d/simulator-fuzz.sh [SECONDS]
#
# Fuzzes the readers of fat binaries and PTX with libFuzzer under ASan and UBSan, for ten minutes by
# default. The corpus, and any input that fails, stay in simulator-fuzz/ of the build folder.
set -euo pipefail
# shellcheck source=ci/environment.sh
source "$(dirname "$0")/../environment.sh"

"$root/ci/setup" fuzz
simulator=$root/simulator
work=$build_dir/simulator-fuzz
mkdir -p "$work/corpus"
cd "$work"

clang++-19 -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  -D_GLIBCXX_ASSERTIONS -I"$simulator" "$simulator"/ptx/*.cpp "$simulator/fuzz/readers.cpp" \
  -lzstd -llz4 -o fuzzer

seed() { "$(find_nvcc)" -arch=compute_75 "$simulator/fuzz/seed.cu" -o "corpus/$1" "${@:2}"; }
seed text -ptx -lineinfo
seed plain -fatbin -Xfatbin=-compress=false
seed packed-for-size -fatbin -Xfatbin=-compress-all,-compress-mode=size
seed packed-for-speed -fatbin -Xfatbin=-compress-all,-compress-mode=speed

./fuzzer corpus "-max_total_time=${1:-600}" -max_len=8192 -timeout=10 -malloc_limit_mb=256 \
  -verbosity=0 -print_final_stats=1
