#pragma once

#include <string>

namespace warpcheck {

/// The manual's entry for a kind of finding, as plain text. Throws InputError if there is no such
/// kind.
std::string manual_entry(const std::string& kind);

}  // namespace warpcheck
