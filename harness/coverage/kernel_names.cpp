#include "coverage/kernel_names.hpp"

#include <fmt/core.h>

#include <map>

namespace warpcheck {
namespace {

/// The name from its return type up to its template arguments. A plain kernel keeps all of it.
std::string template_of(const std::string& kernel) {
  constexpr std::string_view returned = "void ";
  if (!kernel.starts_with(returned)) return kernel;
  return kernel.substr(returned.size(), kernel.find('<') - returned.size());
}

}  // namespace

std::vector<std::string> folded_by_template(const std::vector<std::string>& kernels) {
  std::map<std::string, std::vector<std::string>> by_template;
  for (const std::string& kernel : kernels) by_template[template_of(kernel)].push_back(kernel);
  std::vector<std::string> names;
  names.reserve(by_template.size());
  for (const auto& [name, alike] : by_template) {
    const std::string& first = alike.front();
    const std::size_t open = first.find('<');
    names.push_back(alike.size() == 1 || open == std::string::npos
                        ? first
                        : fmt::format("{} ({} instantiations, such as {})", name, alike.size(),
                                      first.substr(open, first.find(">(", open) + 1 - open)));
  }
  return names;
}

}  // namespace warpcheck
