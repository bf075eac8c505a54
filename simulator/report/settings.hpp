#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <warpcheck/protocol/control.hpp>

namespace warpcheck::sim {

/// What the starter asked for, through the variables and the control entry of the protocol.
struct Settings {
  bool forwards_to_gpu = false;
  std::string real_runtime;
  bool strict = false;
  bool portable = false;
  protocol::Schedule schedule;
  unsigned multiprocessors = 132;
  std::optional<unsigned> target;
  std::string ptxas;
  std::string ptxas_answers;
  std::optional<std::uint64_t> instruction_budget;
  std::uint64_t memory_limit = std::uint64_t{4} << 30;
  std::string watched_array;
  std::optional<std::uint64_t> watched_offset;
  /// The program runs case after case, and wants each one's result whatever the kernel did.
  bool runs_cases = false;
  std::uint64_t case_number = 0;
  std::uint64_t instructions_in_case = 0;
};

/// Read from the environment at the first call. A bad value ends the process.
Settings& settings();

}  // namespace warpcheck::sim
