// The container in which nvcc embeds device code.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpcheck::ptx {

/// Extracted PTX ends with this and a number, if it was compiled with a limit on registers.
inline constexpr std::string_view register_limit_comment = "\n// -maxrregcount=";

/// The fat binaries behind what a program registers: one, or with -rdc one for each source file.
std::vector<std::string_view> registered_fat_binaries(const void* wrapper);

/// The PTX in what a program loads as it runs, which may be PTX itself.
std::optional<std::string> loaded_ptx(const char* code, unsigned target);

/// The newest PTX up to the target, such as 90, or else the oldest there is.
/// Nothing if there is only machine code. Throws `Error` if the container is damaged.
std::optional<std::string> extract_ptx(std::string_view fat_binary, unsigned target);

/// The targets that it has PTX for.
std::vector<unsigned> ptx_targets(std::string_view fat_binary);

}  // namespace warpcheck::ptx
