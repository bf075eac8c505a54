#!/usr/bin/env bash
# Usage: ci/nightly.d/package.sh [archive|example|parent|kernels]...
#
# Builds the last commit anew, in each way that another project can get it: as a CPack archive that
# is used with the checkout and its build gone, and by FetchContent from a git URL.
set -euo pipefail
# shellcheck source=ci/environment.sh
source "$(dirname "$0")/../environment.sh"
CUDACXX=$(find_nvcc)
export CUDACXX CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=$jobs
# shellcheck source=cmake/tests/common.sh
source "$root/cmake/tests/common.sh"

git init --quiet --bare --initial-branch=main repository
git -C repository fetch --quiet --update-shallow "$root" HEAD:main
url=file://$scratch/repository

check_archive() {
  git clone --quiet "$url" checkout
  succeeds cmake -S checkout -B checkout/build -DWARPCHECK_BUILD_TESTS=OFF
  succeeds cmake --build checkout/build --target package
  mkdir unpacked
  tar -xf checkout/build/warpcheck-*.tar.gz -C unpacked --strip-components=1
  rm -rf checkout

  local PATH=$scratch/unpacked/bin:$PATH
  succeeds warpcheck doctor
  succeeds warpcheck new spmv
  succeeds warpcheck check my_spmv.cu
  printed "pass my_spmv [simulator]"
  sed -i 's/j < n_eqn/j < n_var/' my_spmv.cu
  exits 1 warpcheck check my_spmv.cu
  succeeds warpcheck check --subject tridiagonal_f32
}

check_example() { follow_example "$root/examples" "-DWARPCHECK_GIT_URL=$url"; }

check_parent() {
  succeeds cmake -S "$root/cmake/tests/parent" -B parent "-DWARPCHECK_GIT_URL=$url"
  succeeds cmake --build parent
  [[ -z $(find parent -name libwarpcheck_kernels.a) ]] || fail "it built the kernels, which nothing links"
  exits 8 ctest --test-dir parent --output-on-failure
  printed "FAIL jacobian [simulator] unwritten-output"
  succeeds parent/programs/checks new tridiagonal
  succeeds parent/programs/checks check my_tridiagonal.cu
}

check_kernels() {
  succeeds cmake -S "$root/cmake/tests/kernels_user" -B user -DFETCH=ON "-DWARPCHECK_GIT_URL=$url"
  succeeds cmake --build user
  [[ -z $(find user -name libsimulator.so) ]] || fail "it built the harness, which nothing links"
  succeeds "$build_dir/bin/warpcheck" run -- user/solver
}

(($# > 0)) || set -- archive example parent kernels
for way; do
  "check_$way"
done
