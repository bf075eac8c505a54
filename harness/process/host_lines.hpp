#pragma once

#include <vector>

#include <warpcheck/protocol/finding.hpp>

namespace warpcheck {

/// The lines of the user's own source at that site, from the inside out, if its file has debug
/// information.
std::vector<protocol::SourceLine> source_lines_of(const protocol::HostSite& site);

/// Where to look for the fault: not in Kokkos, nor in a routine of a library.
inline bool is_users(const protocol::SourceLine& source) {
  return !source.file.empty() && !protocol::is_of_kokkos(source.file);
}

}  // namespace warpcheck
