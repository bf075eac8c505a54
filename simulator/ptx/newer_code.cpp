#include "ptx/newer_code.hpp"

#include <algorithm>
#include <utility>

#include "ptx/error.hpp"
#include "ptx/fat_binary.hpp"

namespace warpcheck::ptx {

NewerCode::NewerCode(std::vector<std::string_view> fat_binaries)
    : unread_(std::move(fat_binaries)) {
  for (const std::string_view fat_binary : unread_) {
    for (const unsigned offered : ptx_targets(fat_binary)) target_ = std::max(target_, offered);
  }
}

void NewerCode::read() {
  for (const std::string_view fat_binary : std::exchange(unread_, {})) {
    try {
      const std::string& text = texts_.emplace_back(extract_ptx(fat_binary, target_).value_or(""));
      for (const Function& function : parse_unit(text).functions)
        bodies_[function.name] = function.body;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // Its functions count as different, and the run with them says what is wrong.
    }
  }
}

bool NewerCode::has(const Function& function) const {
  const auto body = bodies_.find(function.name);
  return body != bodies_.end() && body->second == function.body;
}

bool NewerCode::differs(const Function& kernel, std::span<const Unit* const> units) {
  read();
  if (!has(kernel)) return true;
  if (kernel.body.find("call") == std::string_view::npos) return false;
  return std::ranges::any_of(units, [&](const Unit* unit) {
    return std::ranges::any_of(unit->functions, [&](const Function& function) {
      return !function.is_kernel && !has(function);
    });
  });
}

}  // namespace warpcheck::ptx
