#!/usr/bin/env bash
# Holds the simulator's tests to the hardware: the clean scenarios, with what they expect of the runtime,
# the driver, cuSPARSE and cuBLAS, must pass on the GPU, the faults on the host side must be found while forwarding, and the GPU must agree
# with the recording of the instructions. It runs from tests/ of a build, which may have been moved.
set -euo pipefail
cd "$(dirname "$0")/simulator"

runtime=$(ldd ./checks | awk '/libcudart/ { print $3 }')
if [[ ! -f $runtime ]]; then
  echo "simulator_gpu_test: the CUDA runtime was not found; put its folder in LD_LIBRARY_PATH" >&2
  exit 3
fi

status=0
for program in checks driver_api models; do
  ./run_scenarios --gpu "$runtime" "$program" || status=1
done
capability=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader --id=0)
if [[ $capability == 9.0 ]]; then
  ./run_scenarios --gpu "$runtime" libraries || status=1
  ./run_scenarios --gpu "$runtime" linked || status=1
  ./instruction_forms compare recording.tsv || status=1
else
  echo "not run: the remaining tests are for compute capability 9.0, and this card has $capability"
fi
exit "$status"
