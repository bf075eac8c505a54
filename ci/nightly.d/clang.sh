#!/usr/bin/env bash
# Usage: ci/nightly.d/clang.sh
#
# Runs the package's test of a whole suite with clang as the CUDA compiler. Debian's is too old for
# CUDA 13, and so is its CMake for that pair. They come from conda-forge, and stay in clang/ of the build folder.
set -euo pipefail
# shellcheck source=ci/environment.sh
source "$(dirname "$0")/../environment.sh"

clang=$build_dir/clang
from_conda_forge "$clang" clangxx=22 clang-tools=22 cmake
nvcc=$(find_nvcc)
PATH=$clang/bin:${nvcc%/*}:$PATH CUDACXX=$clang/bin/clang++ CUDAARCHS=80 \
  "$root/cmake/tests/package_test.sh" AWholeSuiteIsSimulatedAndSummarized "$build_dir"
