# Checks a CMake project's kernels with warpcheck. Copy this to .github/workflows/warpcheck.yml, and
# set the variables under `env`. warpcheck's docs/ci.md explains the jobs.
name: warpcheck

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  # Where warpcheck's repository is, and a tag or commit of it. A branch would stay as first cached.
  WARPCHECK_GIT_URL: https://example.org/warpcheck.git
  WARPCHECK_GIT_TAG: v0.1.0
  # The name that you gave to warpcheck_add_test, and the program that it builds.
  CHECKS_TARGET: flow_checks
  CHECKS_PROGRAM: build/flow_checks
  PULL_REQUEST_FUZZ_SECONDS: 120
  NIGHTLY_FUZZ_SECONDS: 1800

defaults:
  run:
    shell: bash

jobs:
  simulator:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - &tools
        name: Install tools
        run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends ca-certificates cmake g++ git make zstd
      - &checkout
        uses: actions/checkout@v5
      - &cache
        uses: actions/cache@v5
        with:
          path: .warpcheck
          key: warpcheck-debian12-${{ env.WARPCHECK_GIT_TAG }}
      - &build
        name: Build
        run: |
          if [ ! -x .warpcheck/bin/warpcheck ]; then
            checkout=$(mktemp -d)
            git clone --quiet "$WARPCHECK_GIT_URL" "$checkout"
            git -C "$checkout" checkout --quiet "$WARPCHECK_GIT_TAG"
            "$checkout/ci/install" .warpcheck
          fi
          export PATH="$PWD/.warpcheck/bin:$PWD/.warpcheck/lib/warpcheck/toolkit/bin:$PATH"
          cmake -B build
          cmake --build build --parallel "$(nproc)" --target "$CHECKS_TARGET"
      - name: Check, and replay the kept cases
        run: ctest --test-dir build -R "^$CHECKS_TARGET\." -L sim --output-on-failure --no-tests=error
      - &corpus
        uses: actions/cache/restore@v5
        with:
          path: corpus
          key: warpcheck-corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: warpcheck-corpus-
      - name: Fuzz the kernels that changed
        run: |
          "$CHECKS_PROGRAM" fuzz --device sim --corpus corpus --changed --time "$PULL_REQUEST_FUZZ_SECONDS" \
            --out build/warpcheck-out/fuzz
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: warpcheck-simulator
          path: build/**/warpcheck-out

  fuzz:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - *tools
      - *checkout
      - *cache
      - *build
      - *corpus
      - name: Fuzz
        run: |
          mkdir -p corpus "shard-$SHARD"
          cp -r corpus "shard-$SHARD"
          "$CHECKS_PROGRAM" fuzz --device sim --shard "$SHARD/$SHARDS" --seed "$GITHUB_RUN_NUMBER" \
            --time "$NIGHTLY_FUZZ_SECONDS" --out "shard-$SHARD"
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}
          overwrite: true

  merge:
    needs: fuzz
    if: ${{ !cancelled() && needs.fuzz.result != 'skipped' }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - *tools
      - *checkout
      - *cache
      - *build
      - *corpus
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
      - name: Merge the shards
        run: |
          "$CHECKS_PROGRAM" merge shard-* --corpus corpus --out warpcheck-out
      - if: always()
        uses: actions/cache/save@v5
        with:
          path: corpus
          key: warpcheck-corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: warpcheck-fuzz
          path: warpcheck-out
          overwrite: true

  # Runs once the repository's variable WARPCHECK_GPU_RUNNER holds the label of a runner with a GPU;
  # never for a pull request, whose code may be anybody's.
  gpu:
    if: vars.WARPCHECK_GPU_RUNNER != '' && github.event_name != 'pull_request'
    runs-on: ${{ vars.WARPCHECK_GPU_RUNNER }}
    container:
      image: debian:12
      options: --gpus all
    steps:
      - *tools
      - *checkout
      - *cache
      - *build
      - *corpus
      - name: Check, and replay the kept cases and the corpus
        run: |
          export WARPCHECK_REQUIRE_GPU=1
          ctest --test-dir build -R "^$CHECKS_TARGET\." -L gpu --output-on-failure --no-tests=error
          "$CHECKS_PROGRAM" fuzz --device gpu --corpus corpus --time 60 --out build/warpcheck-out/fuzz
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: warpcheck-gpu
          path: build/**/warpcheck-out
