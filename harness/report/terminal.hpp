// Results as people read them.
#pragma once

#include <string>

#include <warpcheck/report.hpp>

#include "model/text.hpp"

namespace warpcheck {

/// "pass my_matvec [simulator]  412 cases", and what follows it. `gpu` is the card's name.
std::string to_terminal(const Result& result, const std::string& gpu, bool color = false);

/// Its two parts: each failure, and what is known only at the end.
std::string failure_lines(const std::string& subject, const std::string& device,
                          const Failure& failure, bool color);
std::string closing_lines(const Result& result, const std::string& gpu, bool color);

/// The last lines of a run.
std::string summary(const Report& report);

/// "2 passed, 1 failed, 0 not run".
std::string verdict_counts(const Report& report);
/// "data-race, wrong-value".
std::string kinds_of(const Failure& failure);
/// "simulator", "simulator, cuSPARSE modelled", or "gpu: NVIDIA H100".
std::string device_label(const Result& result, const std::string& gpu);

enum class Color { red = 31, green = 32, yellow = 33 };
std::string colored(std::string_view word, Color color);

/// The command that prints the manual's entry for that kind.
std::string explain_command(Kind kind);

}  // namespace warpcheck
