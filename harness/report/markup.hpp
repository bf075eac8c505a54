#pragma once

#include <string>

namespace warpcheck {

/// Only characters that XML and HTML can hold: control characters are made visible, and bytes that
/// are no character become U+FFFD.
std::string printable(const std::string& text);

/// The same, as HTML must be given it between tags or in double quotes.
std::string escaped(const std::string& text);

}  // namespace warpcheck
