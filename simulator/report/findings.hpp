// The simulator's end of the channel.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include <warpcheck/protocol/channel.hpp>

namespace warpcheck::sim {

using protocol::Finding;
using protocol::Kind;
using protocol::MemoryPlace;

/// Folds repeats: true only the first time in a case that this kind comes with these causes.
/// It is cheap, so ask before building a message.
bool is_new(std::string_view topic, std::initializer_list<std::uint64_t> causes);
inline bool is_new(Kind kind, std::initializer_list<std::uint64_t> causes) {
  return is_new(name_of(kind), causes);
}
std::uint64_t hash_of(std::string_view name);
void forget_findings();

void send_record(const protocol::Record& record);
void send_finding(Finding finding);
void send_warning(Finding warning);

/// Says what the simulator lacks, and ends the process.
[[noreturn]] void cannot_run(const std::string& message);

}  // namespace warpcheck::sim
