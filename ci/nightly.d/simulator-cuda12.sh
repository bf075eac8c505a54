#!/usr/bin/env bash
# Usage: ci/nightly.d/simulator-cuda12.sh
#
# Builds the simulator and its tests against CUDA 12.9 from conda-forge, and runs the tests. It needs
# micromamba, mamba or conda. The toolkit and the build stay in simulator-cuda12/ of the build folder.
set -euo pipefail
# shellcheck source=ci/environment.sh
source "$(dirname "$0")/../environment.sh"

work=$build_dir/simulator-cuda12
toolkit=$work/toolkit

from_conda_forge "$toolkit" \
  cuda-version=12.9 cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static libcusparse-dev libcublas-dev

cmake -S "$root" -B "$work/build" -G Ninja "-DCMAKE_CUDA_COMPILER=$toolkit/bin/nvcc" \
  "-DCMAKE_CUDA_HOST_COMPILER=$(command -v "${CXX:-g++}")" \
  "-DCUDAToolkit_ROOT=$toolkit/targets/x86_64-linux"
cmake --build "$work/build" --parallel "$jobs" --target run_scenarios instruction_forms
ctest --test-dir "$work/build" --label-regex simulator --parallel "$jobs" --no-tests=error \
  --output-on-failure
