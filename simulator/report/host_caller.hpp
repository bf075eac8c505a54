#pragma once

#include <optional>

#include <warpcheck/protocol/finding.hpp>

namespace warpcheck::sim {

/// The library of models, beside the simulator. Its frames are no more the program's than ours.
inline constexpr const char* models_file = "libmodels.so";

/// The program's code that has called the simulator, or has raised the signal that it handles.
std::optional<protocol::HostSite> host_caller();

/// The same for each call from one place.
std::uint64_t hash_of(const std::optional<protocol::HostSite>& site);

}  // namespace warpcheck::sim
