// Maps and pictures in `report.json`, from which `merge` draws its page.
#pragma once

#include <warpcheck/drawings.hpp>

#include "cases/json_numbers.hpp"

namespace warpcheck {

Json json_of(const PassMaps& maps);
Json json_of(const Picture& picture);

PassMaps read_maps(const Json& json);
/// Throws InputError unless the lengths fit each other.
Picture read_picture(const Json& json);

}  // namespace warpcheck
