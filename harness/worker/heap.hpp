#pragma once

#include <malloc.h>

namespace warpcheck {

/// One case frees the arrays that the next allocates. By default glibc would give them back to the
/// system, which then clears each page anew.
inline void keep_freed_memory() {
  ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
  ::mallopt(M_TRIM_THRESHOLD, 128 << 20);
}

}  // namespace warpcheck
