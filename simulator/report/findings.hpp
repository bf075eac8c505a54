// The simulator's end of the channel.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace warpcheck::protocol {
struct Record;
}

namespace warpcheck::sim {

namespace kind {
inline constexpr std::string_view memory_kind = "memory-kind";
inline constexpr std::string_view out_of_bounds = "out-of-bounds";
inline constexpr std::string_view misaligned = "misaligned";
inline constexpr std::string_view use_after_free = "use-after-free";
inline constexpr std::string_view uninitialized = "uninitialized";
inline constexpr std::string_view data_race = "data-race";
inline constexpr std::string_view stream_race = "stream-race";
inline constexpr std::string_view bad_sync = "bad-sync";
inline constexpr std::string_view cuda_error = "cuda-error";
inline constexpr std::string_view hang = "hang";
inline constexpr std::string_view leak = "leak";
inline constexpr std::string_view unchecked = "unchecked";
}  // namespace kind

struct Finding {
  std::string_view kind;
  std::string message;
  std::string kernel;
  std::string file;
  std::uint64_t line = 0;
};

/// Folds repeats: true only the first time in a case that this kind comes with these causes.
/// It is cheap, so ask before building a message.
bool is_new(std::string_view kind, std::initializer_list<std::uint64_t> causes);
std::uint64_t cause(std::string_view name);
void forget_findings();

void send_finding(const Finding& finding);
void send_warning(const Finding& warning);
void send_first_nan(const Finding& place);
void send_record(const protocol::Record& record);
void send_hello();
void send_active();

/// Says what the simulator lacks, and ends the process.
[[noreturn]] void cannot_run(const std::string& message);

}  // namespace warpcheck::sim
