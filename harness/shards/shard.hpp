#pragma once

#include <string>

#include <warpcheck/measures.hpp>

namespace warpcheck {

/// From "K/N" or, if that is empty, from GoogleTest's sharding variables or a Slurm job array; with
/// neither, the whole run. Throws InputError.
Shard find_shard(const std::string& flag);

}  // namespace warpcheck
