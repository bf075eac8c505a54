#include "shards/shard.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cstdlib>
#include <fstream>

#include "formats/input_error.hpp"

namespace warpcheck {
namespace {

constexpr int most_shards = 100'000;

std::optional<int> whole_number(std::string_view digits) {
  int number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error != std::errc() || end != digits.end() || number < 0) return std::nullopt;
  return number;
}

int number_in(const char* variable, std::optional<int> fallback = {}) {
  const char* const value = std::getenv(variable);
  if (const auto number = value != nullptr ? whole_number(value) : fallback) return *number;
  throw InputError(fmt::format("{} is {}, but must be a whole number; or say --shard K/N", variable,
                               value != nullptr ? fmt::format("\"{}\"", value) : "not set"));
}

bool is_valid(Shard shard) {
  return shard.index >= 1 && shard.index <= shard.count && shard.count <= most_shards;
}

Shard from_google_test() {
  const Shard shard{std::min(number_in("GTEST_SHARD_INDEX"), most_shards) + 1,
                    number_in("GTEST_TOTAL_SHARDS")};
  if (!is_valid(shard)) throw InputError("GTEST_SHARD_INDEX must be below GTEST_TOTAL_SHARDS");
  // This tells the test runner that the program does shard.
  if (const char* const status = std::getenv("GTEST_SHARD_STATUS_FILE")) {
    const std::ofstream touched(status);
  }
  return shard;
}

Shard from_slurm() {
  const int count = number_in("SLURM_ARRAY_TASK_COUNT");
  const int first = number_in("SLURM_ARRAY_TASK_MIN", 0);
  const int64_t step = std::max(1, number_in("SLURM_ARRAY_TASK_STEP", 1));
  const int64_t offset = number_in("SLURM_ARRAY_TASK_ID") - first;
  const bool even =
      offset % step == 0 && (std::getenv("SLURM_ARRAY_TASK_MAX") == nullptr ||
                             number_in("SLURM_ARRAY_TASK_MAX") == first + (count - 1) * step);
  const Shard shard{static_cast<int>(std::min<int64_t>(offset / step, most_shards)) + 1, count};
  if (even && is_valid(shard)) return shard;
  throw InputError("the Slurm job array is not one evenly spaced range; say --shard K/N");
}

}  // namespace

Shard find_shard(const std::string& flag) {
  if (flag.empty()) {
    if (std::getenv("GTEST_TOTAL_SHARDS") != nullptr) return from_google_test();
    return std::getenv("SLURM_ARRAY_TASK_ID") != nullptr ? from_slurm() : Shard();
  }
  const std::size_t slash = std::min(flag.find('/'), flag.size() - 1);
  const Shard shard{whole_number(flag.substr(0, slash)).value_or(0),
                    whole_number(flag.substr(slash + 1)).value_or(0)};
  if (is_valid(shard)) return shard;
  throw InputError(fmt::format("--shard is \"{}\", but must be K/N with K from 1 to N", flag));
}

}  // namespace warpcheck
