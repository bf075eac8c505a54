// Checks of the pointers that host code gives to the runtime. They hold on a GPU too.
#pragma once

#include <string_view>

#include "memory/allocation.hpp"

namespace warpcheck::sim {

/// What a call says a pointer is.
enum class Label : std::uint8_t { none, host, device };

/// One end of a copy, or the target of a memset.
struct TransferEnd {
  std::string_view argument;
  Address first;
  /// From the first byte to the last.
  std::uint64_t bytes;
  Label label;
};

/// Asks the real runtime for the kind of memory that the simulator has no record of.
using KindQuery = MemoryKind (*)(Address);

/// Reports what is wrong with the end. False if the real runtime would refuse the call.
/// `direction` is the name of the label, if the call takes one.
bool check_transfer(std::string_view call, std::string_view direction, const TransferEnd& end,
                    KindQuery query = nullptr);

/// The same for a call that frees memory of one of two kinds.
bool check_free(std::string_view call, Address address, MemoryKind kind, MemoryKind or_kind);

/// Warns of the memory that the program has allocated and not freed. The message starts with
/// `when`.
void report_leaks(std::string_view when);
/// The same between cases. A subject may keep a workspace, so only memory that piles up counts.
void report_leaks_of_cases();

}  // namespace warpcheck::sim
