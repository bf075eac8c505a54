#include "report/settings.hpp"

#include <charconv>
#include <cstdlib>
#include <warpcheck/protocol/channel.hpp>

#include "report/findings.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

std::string value_of(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr ? value : "";
}

std::optional<std::uint64_t> number_in(const char* variable) {
  const std::string digits = value_of(variable);
  if (digits.empty()) return std::nullopt;
  std::uint64_t number = 0;
  const char* const end = digits.data() + digits.size();
  const auto result = std::from_chars(digits.data(), end, number);
  if (result.ec != std::errc() || result.ptr != end) {
    cannot_run(text(variable, " is '", digits, "', but must be a whole number below 2^64"));
  }
  return number;
}

Settings read_environment() {
  namespace variable = protocol::variable;
  const std::string device = value_of(variable::device);
  if (!device.empty() && device != "sim" && device != "gpu") {
    cannot_run(text(variable::device, " is '", device, "', but must be sim or gpu"));
  }
  const std::uint64_t seed = number_in(variable::seed).value_or(0);
  const std::uint64_t multiprocessors =
      number_in(variable::multiprocessors).value_or(Settings().multiprocessors);
  if (multiprocessors == 0 || multiprocessors > 1024) {
    cannot_run(
        text(variable::multiprocessors, " is ", multiprocessors, ", but must be from 1 to 1024"));
  }
  const std::string ptxas = value_of(variable::ptxas);
  return {.forwards_to_gpu = device == "gpu",
          .real_runtime = value_of(variable::real_runtime),
          .strict = number_in(variable::strict).value_or(0) != 0,
          .portable = number_in(variable::portable).value_or(0) != 0,
          .schedule = {.seed = seed, .shuffled_blocks = seed != 0},
          .multiprocessors = static_cast<unsigned>(multiprocessors),
          .target = number_in(variable::target),
          .ptxas = ptxas.empty() ? "ptxas" : ptxas,
          .ptxas_answers = value_of(variable::ptxas_answers),
          .instruction_budget = number_in(variable::instruction_budget),
          .memory_limit = number_in(variable::memory_limit).value_or(Settings().memory_limit),
          .watched_array = value_of(variable::watched_array),
          .watched_offset = number_in(variable::watched_offset)};
}

}  // namespace

Settings& settings() {
  // Never destroyed, like all of the simulator's state: programs call CUDA while they exit.
  static auto* const current = new Settings(read_environment());
  return *current;
}

}  // namespace warpcheck::sim
