# shellcheck shell=bash disable=SC2034
# Sourced by the scripts of this folder: where things are, and how many jobs to run.
#
#   WARPCHECK_BUILD_DIR  the build folder (default: build/ in the checkout)
#   WARPCHECK_JOBS       parallel jobs (default: the number of cores)
#   CUDACXX              the nvcc to use (default: the first that find_nvcc accepts)

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build_dir=$(realpath -m "${WARPCHECK_BUILD_DIR:-$root/build}")
toolkit_dir=$root/.toolkit
actionlint_dir=$build_dir/actionlint

# nproc alone obeys OMP_NUM_THREADS, and overlooks a container's CPU quota.
count_cores() {
  local cores quota period
  cores=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)
  if { read -r quota period </sys/fs/cgroup/cpu.max; } 2>/dev/null && [[ $quota != max ]]; then
    quota=$(((quota + period - 1) / period))
    cores=$((quota < cores ? quota : cores))
  fi
  echo "$cores"
}
jobs=${WARPCHECK_JOBS:-$(count_cores)}

say() { echo "ci/${0##*/}: $*" >&2; }

# Prints the path of an nvcc of CUDA 12 or later, or fails.
find_nvcc() {
  local nvcc
  if [[ -n ${CUDACXX:-} ]]; then
    command -v "$CUDACXX"
    return
  fi
  for nvcc in "$toolkit_dir/bin/nvcc" "$(command -v nvcc)" /usr/local/cuda/bin/nvcc; do
    if [[ -x $nvcc && $("$nvcc" --version) =~ release\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 12)); then
      echo "$nvcc"
      return
    fi
  done
  return 1
}

find_actionlint() { command -v actionlint || command -v "$actionlint_dir/bin/actionlint"; }

# from_conda_forge FOLDER PACKAGE...: installs them there, unless that has been done.
from_conda_forge() {
  local installer
  [[ ! -d $1/bin ]] || return 0
  installer=$(type -P micromamba mamba conda | head -n 1) || true
  if [[ -z $installer ]]; then
    say "${*:2} come from conda-forge; install micromamba, mamba or conda"
    exit 3
  fi
  "$installer" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}

# Lets tests and users' files be compiled with the fetched toolkit, if there is one.
use_fetched_toolkit() {
  if [[ $(find_nvcc) == "$toolkit_dir/bin/nvcc" ]]; then
    export PATH=$toolkit_dir/bin:$PATH
  fi
}
