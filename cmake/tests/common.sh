# shellcheck shell=bash
# Sourced by the tests of the package. They run in a temporary folder, whose path holds a space.

scratch=$(mktemp -d "${TMPDIR:-/tmp}/warpcheck package XXXXXX")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
unset WARPCHECK_PREFIX WARPCHECK_REQUIRE_GPU
log=$scratch/log

fail() {
  cat "$log"
  echo "FAILED: $*"
  exit 1
}

# exits STATUS COMMAND...: runs the command, and leaves what it printed in the log.
exits() {
  local expected=$1 status=0
  shift
  echo "+ $*"
  "$@" >"$log" 2>&1 </dev/null || status=$?
  ((status == expected)) || fail "the status is $status, not $expected"
}

succeeds() { exits 0 "$@"; }

# Of the last command. CMake folds its messages, so any run of white space matches one space.
printed() { [[ $(tr -s '[:space:]' ' ' <"$log") == *"$1"* ]] || fail "it did not print: $1"; }

blocks_of() {
  local fence='```'
  sed -n "/^$fence$1\$/,/^$fence\$/{/^$fence/!p}" README.md
}

printed_what_the_readme_shows() {
  local line shown
  shown=$(blocks_of text)
  [[ -n $shown ]] || fail "README.md shows no output"
  while IFS= read -r line; do
    grep -qxF -- "$line" "$log" || fail "README.md shows a line that was not printed: $line"
  done <<<"$shown"
}

# follow_example FOLDER [OPTION...]: runs the commands of the example's README in a copy of it, with
# the options added to the first. One that is marked "# fails" must end as CTest does on a failed test.
follow_example() {
  local line options="" transcript=$scratch/transcript
  cp -r "$1" example
  shift
  (($# == 0)) || options=" ${*@Q}"
  cd example || exit
  while IFS= read -r line; do
    if [[ $line == *'# fails' ]]; then
      exits 8 bash -c "$line"
    else
      succeeds bash -c "$line$options"
    fi
    options=""
    cat "$log" >>"$transcript"
  done < <(blocks_of sh)

  grep -q 'last_point.jacobian.sim \.* *Passed' "$log" || fail "the kept case did not pass in the end"
  grep -q 'checks.jacobian.sim \.* *Passed' "$log" || fail "the check did not pass in the end"
  cp "$transcript" "$log"
  printed "flow_checks.last_point.jacobian.sim (Failed)"
  printed_what_the_readme_shows
  cd ..
}
