#pragma once

#include <warpcheck/report.hpp>

namespace warpcheck {

/// The simulator names a place in host code by its program and an offset. If that program has debug
/// information and addr2line is installed, this puts the source line in their stead.
void name_host_line(Finding& finding);

}  // namespace warpcheck
