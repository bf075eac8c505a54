// Results as people read them.
#pragma once

#include <string>

#include <warpcheck/report.hpp>

#include "model/text.hpp"

namespace warpcheck {

/// "pass my_matvec [simulator]  412 cases", and what follows it. `gpu` is the card's name.
std::string to_terminal(const Result& result, const std::string& gpu);

/// The closing lines.
std::string summary(const Report& report);

}  // namespace warpcheck
