#pragma once

#include <string>

namespace warpcheck {

/// The text as HTML or XML must be given it, between tags or in double quotes. Control characters
/// are made visible, and bytes that are no character become U+FFFD.
std::string escaped(const std::string& text);

}  // namespace warpcheck
