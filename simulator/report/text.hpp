// Building messages.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

namespace warpcheck::sim {

inline void append(std::string& to, std::string_view piece) { to += piece; }
void append(std::string& to, std::integral auto number) { to += std::to_string(number); }

/// Joins strings and integers.
template <class... Pieces>
[[gnu::cold, gnu::noinline]] std::string text(const Pieces&... pieces) {
  std::string joined;
  (append(joined, pieces), ...);
  return joined;
}

std::string hex(std::uint64_t value);

/// "1 byte", "8 bytes".
std::string count_of(std::uint64_t count, std::string_view noun);

/// The C++ name behind a symbol, or else the symbol.
std::string demangle(std::string_view symbol);

}  // namespace warpcheck::sim
