#pragma once

#include "interpreter/kernel.hpp"

namespace warpcheck::sim {

/// One of CUB's or Thrust's. They rely on more of the hardware than a user's kernel may.
inline bool is_library_kernel(const Kernel& kernel) {
  return kernel.name().starts_with("cub::") || kernel.name().starts_with("thrust::");
}

}  // namespace warpcheck::sim
