// What lets the rows of one launch wait for each other.
#pragma once

namespace corpus {

/// Rows are handed out in the order in which threads start, so that no thread waits for one that is
/// not yet resident.
struct Progress {
  int* next;
  volatile int* done;

  __device__ int take() const { return atomicAdd(next, 1); }

  __device__ void wait_for(int row) const {
    while (done[row] == 0) __nanosleep(20);
    __threadfence();
  }

  __device__ void finish(int row) const {
    __threadfence();
    done[row] = 1;
  }
};

}  // namespace corpus
