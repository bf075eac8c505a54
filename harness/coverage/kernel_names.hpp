#pragma once

#include <string>
#include <vector>

namespace warpcheck {

/// A library has hundreds of instantiations, so those of one template become a single name, such as
/// "scale (478 instantiations, such as <2, float>)". Takes demangled names, and sorts them.
std::vector<std::string> folded_by_template(const std::vector<std::string>& kernels);

}  // namespace warpcheck
