# Checks a CMake project's kernels with warpcheck. Copy this to .gitlab-ci.yml, or include it there,
# set the variables, and add a nightly pipeline schedule. warpcheck's docs/ci.md explains the jobs.

variables:
  # Where warpcheck's repository is, and a tag or commit of it. A branch would stay as first cached.
  WARPCHECK_GIT_URL: https://example.org/warpcheck.git
  WARPCHECK_GIT_TAG: v0.1.0
  # The name that you gave to warpcheck_add_test, and the program that it builds.
  CHECKS_TARGET: flow_checks
  CHECKS_PROGRAM: build/flow_checks
  MERGE_REQUEST_FUZZ_SECONDS: "120"
  NIGHTLY_FUZZ_SECONDS: "1800"
  # The tag of a runner with a GPU. While it is empty, there is no GPU job.
  WARPCHECK_GPU_RUNNER: ""

.warpcheck:
  stage: test
  image: debian:12
  cache:
    - &prefix
      key: warpcheck-debian12-$WARPCHECK_GIT_TAG
      paths: [.warpcheck]
      when: always
    - &corpus
      key: warpcheck-corpus
      paths: [corpus]
      unprotect: true
      policy: pull
  before_script:
    - apt-get update -qq
    - apt-get install -qq --no-install-recommends ca-certificates cmake g++ git make
    - |
      if [ ! -x .warpcheck/bin/warpcheck ]; then
        checkout=$(mktemp -d)
        git clone --quiet "$WARPCHECK_GIT_URL" "$checkout"
        git -C "$checkout" checkout --quiet "$WARPCHECK_GIT_TAG"
        "$checkout/ci/install" .warpcheck
      fi
    - export PATH="$PWD/.warpcheck/bin:$PWD/.warpcheck/lib/warpcheck/toolkit/bin:$PATH"
    - cmake -B build
    - cmake --build build --parallel "$(nproc)" --target "$CHECKS_TARGET"
  artifacts:
    when: always
    paths: [warpcheck-out/, build/**/warpcheck-out/**]
    reports:
      junit: [warpcheck-out/junit.xml, build/**/warpcheck-out/*/junit.xml]

warpcheck:simulator:
  extends: .warpcheck
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - ctest --test-dir build -R "^$CHECKS_TARGET\." -L sim --output-on-failure --no-tests=error
    - |
      "$CHECKS_PROGRAM" fuzz --device sim --corpus corpus --changed --time "$MERGE_REQUEST_FUZZ_SECONDS"

warpcheck:fuzz:
  extends: .warpcheck
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  parallel: 4
  script:
    - mkdir -p corpus "shard-$CI_NODE_INDEX"
    - cp -r corpus "shard-$CI_NODE_INDEX"
    - |
      "$CHECKS_PROGRAM" fuzz --device sim --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --seed "$CI_PIPELINE_IID" \
        --time "$NIGHTLY_FUZZ_SECONDS" --out "shard-$CI_NODE_INDEX"
  artifacts:
    paths: [shard-*/]

warpcheck:merge:
  extends: .warpcheck
  needs: ["warpcheck:fuzz"]
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      when: always
  cache:
    - *prefix
    - <<: *corpus
      policy: pull-push
      when: always
  script:
    - |
      "$CHECKS_PROGRAM" merge shard-* --corpus corpus

warpcheck:gpu:
  extends: .warpcheck
  tags: [$WARPCHECK_GPU_RUNNER]
  rules:
    - if: $WARPCHECK_GPU_RUNNER != "" && $CI_PIPELINE_SOURCE == "schedule"
  variables:
    WARPCHECK_REQUIRE_GPU: "1"
  script:
    - ctest --test-dir build -R "^$CHECKS_TARGET\." -L gpu --output-on-failure --no-tests=error
    - |
      "$CHECKS_PROGRAM" fuzz --device gpu --corpus corpus --time 60
