#pragma once

#include <deque>
#include <span>
#include <string>
#include <unordered_map>

#include "ptx/syntax.hpp"

namespace warpcheck::ptx {

/// The PTX for the newest target that some fat binaries have. It is read only when compared.
class NewerCode {
 public:
  explicit NewerCode(std::vector<std::string_view> fat_binaries);

  unsigned target() const { return target_; }
  /// Whether it has other code for a kernel of these units, or for a function that it may call.
  bool differs(const Function& kernel, std::span<const Unit* const> units);

 private:
  void read();
  bool has(const Function& function) const;

  std::vector<std::string_view> unread_;
  unsigned target_ = 0;
  std::deque<std::string> texts_;
  std::unordered_map<std::string_view, std::string_view> bodies_;
};

}  // namespace warpcheck::ptx
