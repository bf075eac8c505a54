// The figures of `report.html`.
#pragma once

#include <string>

#include <warpcheck/report.hpp>

namespace warpcheck {

/// A grid over the block shapes, and a strip of the sizes.
std::string draw(const PassMaps& maps);

/// The matrix as a table, with its vectors along it.
std::string draw(const Picture& picture);

/// The finding's place and, if the file can be read, the lines round it.
std::string draw_source(const Finding& finding);

}  // namespace warpcheck
