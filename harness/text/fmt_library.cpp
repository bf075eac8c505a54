// fmt's formatting code, compiled once. Debian has it only as a shared library, which users of a
// prefix would then need; and as headers alone it would double the time to compile every file.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace {

// All that <fmt/core.h> calls. An inline function is emitted where its address is taken.
[[gnu::used]] std::string (*const vformat)(fmt::string_view, fmt::format_args) = &fmt::vformat;
[[gnu::used]] const auto assert_fail = &fmt::detail::assert_fail;

}  // namespace
