#!/usr/bin/env bash
# Usage: package_test.sh CLAIM BUILD_FOLDER
#
# Uses warpcheck as another project would. A claim is a function of this file.
set -euo pipefail
tests=$(cd "$(dirname "$0")" && pwd)
checkout=${tests%/cmake/tests}
build=$2
# shellcheck source=cmake/tests/common.sh
source "$tests/common.sh"
prefix="$scratch/moved prefix"

# Naming the component leaves the build's install_manifest.txt alone.
install_and_move() {
  succeeds cmake --install "$build" --prefix "$scratch/first" --component Unspecified
  mv first "$prefix"
  export PATH=$prefix/bin:$PATH
}

TheExampleFollowsItsReadmeAgainstAMovedPrefix() {
  install_and_move
  follow_example "$prefix/share/doc/warpcheck/examples"

  local needs='^(cereal|CLI11|Eigen3|fmt|GTest|nlohmann_json)_DIR|^ZLIB_'
  ! grep -E "$needs" example/build/CMakeCache.txt || fail "the package looks for a -dev package"
  ! grep -rF -e "$build" -e "$checkout/harness" -e "$checkout/properties" "$prefix/lib/cmake" || fail "the package names the build"

  # The build tree still has a simulator, and neither program may take that.
  rm "$prefix/lib/warpcheck/libsimulator.so"
  for program in warpcheck example/build/flow_checks; do
    exits 3 "$program" check
    printed "$prefix/lib/warpcheck/libsimulator.so is missing"
  done
}

ASolversOwnTestsRunAfterOneLine() {
  local line
  install_and_move
  cp -r "$prefix/share/doc/warpcheck/examples/solver" solver
  cd solver
  while IFS= read -r line; do
    exits "$([[ $line == *'# fails' ]] && echo 8 || echo 0)" bash -c "$line"
  done < <(blocks_of sh)
  printed_what_the_readme_shows
  printed "in cusparseSpSV_solve, called at $PWD/solver.cpp:"
  printed "[simulator, cuBLAS and cuSPARSE modelled]"
}

AWholeSuiteIsSimulatedAndSummarized() {
  install_and_move
  succeeds cmake -S "$tests/suite" -B suite
  exits 8 ctest --test-dir suite --output-on-failure
  printed "no test called CUDA"
  ! grep -q Warning "$log" || fail "CTest warned"
  printed "1 tests failed out of 4"
  succeeds ctest --test-dir suite -R host_only

  succeeds cmake suite -DTHREADS=8
  succeeds cmake --build suite
  succeeds ctest --test-dir suite --parallel 2 --verbose
  printed "5 tests used CUDA, and ran in the simulator: 4 passed, 0 failed, 1 not run"
  succeeds grep '"verdict": "pass"' suite/warpcheck-out/tests/in_a_script/report.json
  succeeds ctest --test-dir suite/more -R scales --verbose
  printed "1 test used CUDA"

  succeeds cmake suite -DTHREADS=9
  rmdir suite/more/once
  exits 8 ctest --test-dir suite --output-on-failure
  printed "FAIL judged_by_output [simulator] out-of-bounds"
  printed "scale.cu:7"
  printed "judged_by_output (Failed)"
  exits 8 ctest --test-dir suite -R meant_to_fail
  exits 8 ctest --test-dir suite --rerun-failed --output-on-failure
  printed "FAIL meant_to_fail"
  rmdir suite/more/once
  exits 8 ctest --test-dir suite -R flaky --repeat until-pass:2 --output-on-failure
  printed "1 passed, 1 failed"
  echo '*:scale.cu' >known.supp
  succeeds cmake suite "-DSUPPRESSIONS=$PWD/known.supp"
  succeeds ctest --test-dir suite

  succeeds cmake suite -DWARPCHECK_SIMULATE_TESTS=OFF
  succeeds ctest --test-dir suite --show-only
  printed "Total Tests: 8"
}

EachHeaderCompilesAloneAsCxx17() {
  local header
  install_and_move
  shopt -s globstar failglob
  for header in "$prefix"/include/**/*.hpp; do
    printf '#include <%s>\n' "${header#"$prefix/include/"}" >alone.cpp
    succeeds "$CXX" -std=c++17 -pedantic -Wall -Wextra -Wshadow -Werror -fsyntax-only \
      -I "$prefix/include" -isystem "$CUDA_INCLUDE_DIR" alone.cpp
  done
}

TheKernelsServeAProjectWithoutCuda() {
  install_and_move
  succeeds cmake -S "$tests/kernels_user" -B user -DCMAKE_CXX_STANDARD=14
  succeeds cmake --build user
  succeeds warpcheck run -- user/solver

  exits 1 cmake user -DWANTED=99
  printed 'compatible with requested version "99"'
  exits 1 cmake user "-DWANTED=COMPONENTS;kernels;absent"
  printed "has no target warpcheck::absent"
}

EveryWayOfLinkingIsMadeSimulatable() {
  local name newest
  newest=$(nvcc --list-gpu-arch | sort -V | tail -n 1)
  install_and_move
  succeeds cmake -S "$tests/linked" -B linked
  flags_of() { succeeds grep "\"command\".*/$1.cu" linked/compile_commands.json; }
  for name in whole conditional chosen behind_import objects inner_objects one_card; do
    flags_of "$name"
    printed "-lineinfo"
    printed "code=$newest"
  done
  flags_of named_cards
  [[ $(grep -o 'code=compute_[0-9]*' "$log" | xargs) == "code=compute_80 code=compute_90" ]] ||
    fail "there is not PTX for just the ends of the range"
  flags_of unrelated
  ! grep -qE "lineinfo|$newest" "$log" || fail "a library that is not linked was changed"

  succeeds cmake linked -DWARPCHECK_NEWEST_TARGET=OFF
  flags_of one_card
  printed "code=compute_80"
  ! grep -q "$newest" "$log" || fail "the newest target was not turned off"
}

ChecksThatLinkTheDriverRunWhereThereIsNone() {
  install_and_move
  succeeds cmake -S "$tests/driver_user" -B user
  succeeds cmake --build user
  exits 8 ctest --test-dir user --output-on-failure -R checks
  printed "FAIL copy [simulator] wrong-value"
  printed "checks.copy.sim (Failed)"
  [[ -e /dev/nvidiactl ]] || printed "checks.copy.gpu (Skipped)"
}

ALibraryThatTakesThrustsTypesStillLinksElsewhere() {
  install_and_move
  succeeds cmake -S "$tests/thrust_user" -B user
  succeeds cmake --build user
  exits 25 user/bystander
}

TestsAreListedUnderSeveralConfigurations() {
  install_and_move
  succeeds cmake -S "$prefix/share/doc/warpcheck/examples" -B several -G "Ninja Multi-Config"
  succeeds cmake --build several
  for flags in "" "-C Debug" "-C debug"; do
    # shellcheck disable=SC2086
    succeeds ctest --test-dir several --show-only $flags
    printed "flow_checks.jacobian.sim"
  done
  for configuration in Release Absent; do
    exits 8 ctest --test-dir several -L sim -C "$configuration"
    printed "flow_checks.cannot_list_tests"
  done
}

# The parent compares its own settings; ci/nightly.d/package.sh also builds it.
ASubprojectChangesNoSettingOfItsParent() {
  succeeds cmake -S "$tests/parent" -B parent "-DFETCHCONTENT_SOURCE_DIR_WARPCHECK=$checkout"
  succeeds ctest --test-dir parent --show-only
  printed "Total Tests: 2"
  succeeds cmake --install parent --prefix installed
  [[ ! -e installed ]] || fail "warpcheck installs files with its parent"

  # flags_of FILE: leaves its compile command in the log.
  flags_of() { succeeds grep "\"command\".*/$1" parent/compile_commands.json; }
  flags_of bystander.cpp
  ! grep -E 'warpcheck/|-W|-O|-fno-fast|\+\+20' <(sed 's/ -o .*//' "$log") || fail "a flag reached the parent"
  flags_of engine/verdict.cpp
  grep -qE -- '-ffast-math.* -fno-fast-math.* -O1' "$log" || fail "the harness is slow, or blind to NaN"
  flags_of spmv_double.cu
  ! grep -q fast_math "$log" || fail "the kernels have fast math"
  printed "code=[compute_75]"
  flags_of block_matrix.cu
  printed "code=compute_80"
  printed "-lineinfo"
}

ASubprojectOffersTheKernelsWithoutTheOtherLibraries() {
  succeeds cmake -S "$tests/kernels_user" -B user -DFETCH=ON "-DFETCHCONTENT_SOURCE_DIR_WARPCHECK=$checkout" \
    -DCMAKE_DISABLE_FIND_PACKAGE_{CLI11,Eigen3,fmt,GTest,nlohmann_json,rapidcheck,ZLIB}=ON
  exits 1 cmake user -DWITH_CHECKS=ON
  printed "warpcheck_add_test needs the harness"
  printed "apt-get install libcli11-dev libeigen3-dev"
}

# Eigen's own version file is of this kind: it suits a request for its major version alone.
EigenIsTakenFrom3Point4On() {
  mkdir eigen
  echo 'add_library(Eigen3::Eigen INTERFACE IMPORTED)' >eigen/Eigen3Config.cmake
  configure_with_eigen() {
    echo "include(CMakePackageConfigHelpers)
      write_basic_package_version_file(eigen/Eigen3ConfigVersion.cmake
        VERSION $2 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)" >version.cmake
    succeeds cmake -P version.cmake
    exits "$1" cmake -S "$checkout" -B build -DWARPCHECK_BUILD_TESTS=OFF "-DEigen3_DIR=$PWD/eigen"
  }
  configure_with_eigen 1 3.3.9
  printed "libeigen3-dev (3.4 or later)"
  configure_with_eigen 0 5.0.0
  succeeds grep -xE "Eigen3_DIR:[A-Z]+=$PWD/eigen" build/CMakeCache.txt
}

TheBuildDoesWithoutCusparsesBlockIlu0() {
  local users
  mkdir later
  sed -E 's/bsr(ilu02|sv2)/removed\1/g' "$CUDA_INCLUDE_DIR/cusparse.h" >later/cusparse.h
  succeeds cmake -S "$checkout" -B build -G Ninja "-DCMAKE_CXX_FLAGS=-I\"$PWD/later\"" \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DWARPCHECK_CCACHE=OFF
  succeeds grep -x WARPCHECK_HAVE_BSRILU02:INTERNAL= build/CMakeCache.txt
  ! grep -q cusparse/ilu0.cpp build/build.ninja || fail "the calls of those routines are still built"
  # To Ninja, FILE^ is what is made from the file.
  mapfile -t users < <(grep -rl --include='*.cpp' 'cusparse::Ilu0' "$checkout"/{benchmarks,kernels,properties})
  succeeds cmake --build build --parallel 1 --target "${users[@]/%/^}"
}

# These are the first versions that run on Node 24.
TheWorkflowsUseNoActionOnNode20() {
  local action version
  local -A first=([checkout]=5 [cache]=5 [upload-artifact]=6 [download-artifact]=7)
  succeeds grep -rho 'uses: .*' "$checkout/.github" "$checkout/ci/templates"
  while read -r action version; do
    ((version >= ${first[$action]:?is not known})) || fail "$action@v$version runs on Node 20"
  done < <(sed -E 's|uses: actions/([a-z-]+).*@v|\1 |' "$log")
}

"$1"
