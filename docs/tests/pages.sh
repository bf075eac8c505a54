# shellcheck shell=bash disable=SC2154
# Does what a page of the manual tells its reader to do. Source it after cmake/tests/common.sh.

# for_each_block FUNCTION: reads a page, and calls FUNCTION LANGUAGE BLOCK PARAGRAPH for each block of
# code, with the paragraph that stands before it.
for_each_block() {
  local line language="" block paragraph="" previous=""
  while IFS= read -r line; do
    if [[ $line == '```'* && -z $language ]]; then
      language=${line:3} block=""
    elif [[ $line == '```' ]]; then
      "$1" "$language" "$block" "$paragraph" </dev/null
      language="" paragraph=""
    elif [[ -n $language ]]; then
      block+=$line$'\n'
    elif [[ -n $line ]]; then
      [[ -n $previous ]] || paragraph=""
      paragraph+=" $line"
    fi
    previous=$line
  done
}

# Runs each line. One that is marked "# fails" must end with a finding, or as CTest does on one.
run_commands() {
  local line status
  : >"$scratch/transcript"
  while IFS= read -r line; do
    status=0
    if [[ $line == ctest*'# fails' ]]; then
      status=8
    elif [[ $line == *'# fails' ]]; then
      status=1
    fi
    exits "$status" bash -c "$line"
    cat "$log" >>"$scratch/transcript"
  done < <(printf %s "$1")
  cp "$scratch/transcript" "$log"
}

# Each line must have been printed, with "..." for any text.
compare_output() {
  local line pattern
  while IFS= read -r line; do
    pattern="\\Q${line//.../\\E.*\\Q}\\E"
    grep -qxP -- "$pattern" "$log" || fail "the page shows a line that was not printed: $line"
  done < <(printf %s "$1")
}

# Changes the one source file of this folder that holds the old text.
apply_diff() {
  local old new file text changed=0
  old=$(sed -n 's/^[- ]//p' <<<"$1")
  new=$(sed -n 's/^[+ ]//p' <<<"$1")
  for file in *.cu *.cpp CMakeLists.txt; do
    [[ -f $file ]] || continue
    text=$(<"$file")
    [[ $text == *"$old"* ]] || continue
    printf '%s\n' "${text/"$old"/"$new"}" >"$file"
    changed=$((changed + 1))
  done
  ((changed == 1)) || fail "$changed files hold the text: $old"
}
