#pragma once

#include <optional>

#include <warpcheck/protocol/finding.hpp>

namespace warpcheck {

/// The innermost line of the user's own source at that site, if its file has debug information.
std::optional<protocol::SourceLine> source_line_of(const protocol::HostSite& site);

}  // namespace warpcheck
