// Checks of arguments that the operations share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include <warpcheck/kernels/span.hpp>

namespace warpcheck::kernels {

/// Strings and integers, one after another.
template <class... Parts>
std::string sentence(const Parts&... parts) {
  std::string text;
  const auto append = [&text](const auto& part) {
    if constexpr (std::is_integral_v<std::decay_t<decltype(part)>>) {
      text += std::to_string(part);
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

inline void require_range(std::string_view name, std::int64_t value, std::int64_t least,
                          std::int64_t most) {
  if (value < least || value > most) {
    throw InvalidArgument(sentence(name, " is ", value, ", but must be ", least, " to ", most));
  }
}

inline void require_size(std::string_view name, std::size_t size, std::size_t needed) {
  if (size != needed) {
    throw InvalidArgument(sentence(name, " has ", size, " elements, but the shape needs ", needed));
  }
}

inline void require_room(std::string_view name, std::size_t size, std::size_t needed) {
  if (size < needed) require_size(name, size, needed);
}

template <class A, class B>
bool overlap(DeviceSpan<A> a, DeviceSpan<B> b) {
  const auto a_first = reinterpret_cast<std::uintptr_t>(a.data());
  const auto b_first = reinterpret_cast<std::uintptr_t>(b.data());
  return !a.empty() && !b.empty() && a_first < b_first + b.size_bytes() &&
         b_first < a_first + a.size_bytes();
}

inline bool is_aligned(const void* pointer, std::size_t bytes) {
  return reinterpret_cast<std::uintptr_t>(pointer) % bytes == 0;
}

/// More elements than any memory holds, yet few enough that counting their bytes cannot overflow.
inline constexpr std::int64_t max_count = std::int64_t{1} << 48;

}  // namespace warpcheck::kernels
