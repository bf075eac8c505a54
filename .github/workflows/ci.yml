name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - &git
        name: Install git
        run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - &checkout
        uses: actions/checkout@v5
      - run: .ci/run
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: test-results
          path: |
            build/test-results.xml
            build/**/warpcheck-out

  nightly:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        checks:
          - fuzz-kernels fuzz-case-files fuzz-matrix-market simulator-fuzz
          - error-bounds seeds rare-faults
          - mutation-sample
          - package lint
    env:
      CHECKS: ${{ matrix.checks }}
    steps:
      - *git
      - *checkout
      - run: xargs ci/nightly <<<"$CHECKS"
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: nightly-${{ strategy.job-index }}
          path: |
            build/**/report.*
            build/**/failures
            build/**/crash-*

  # Runs once the repository's variable WARPCHECK_GPU_RUNNER holds the label of a runner with a GPU;
  # never for a pull request, whose code may be anybody's.
  gpu:
    if: vars.WARPCHECK_GPU_RUNNER != '' && github.event_name != 'pull_request'
    runs-on: ${{ vars.WARPCHECK_GPU_RUNNER }}
    container:
      image: debian:12
      options: --gpus all
    steps:
      - *git
      - *checkout
      - run: ci/build && ci/gpu
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: gpu-results
          path: build/gpu-results
