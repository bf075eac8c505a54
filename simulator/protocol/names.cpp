#include <warpcheck/protocol/names.hpp>

namespace warpcheck::protocol {
namespace {

/// Has `elision` for whatever lies within more than `depth` of the brackets.
std::string cut_below(int depth, std::string_view name, std::string_view opening,
                      std::string_view closing, std::string_view elision) {
  std::string kept;
  int level = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    std::size_t end = at + 1;
    if (name.substr(0, at).ends_with("operator")) {
      end = name.substr(at).starts_with("()") ? at + 2
                                              : std::max(end, name.find_first_not_of("<>=-", at));
    } else if (opening.find(name[at]) != std::string_view::npos) {
      if (level++ == depth) kept += elision;
    } else if (closing.find(name[at]) != std::string_view::npos && level-- == depth + 1) {
      continue;
    }
    if (level <= depth) kept += name.substr(at, end - at);
    at = std::min(end, name.size()) - 1;
  }
  return kept;
}

}  // namespace

std::string bare_name(std::string_view demangled) {
  std::string name = cut_below(0, demangled, "<([", ">)]", "");
  for (std::size_t at = 0; (at = name.find(" const", at)) != std::string::npos;) name.erase(at, 6);
  name.erase(name.find_last_not_of(" &") + 1);
  return name.substr(name.rfind(' ', name.find("operator")) + 1);
}

std::string shortened(std::string_view demangled) {
  constexpr std::size_t readable = 100;
  std::string name(demangled);
  for (int depth = 4; depth >= 0 && name.size() > readable; --depth) {
    name = cut_below(depth, demangled, "<", ">", "<...>");
  }
  return name;
}

}  // namespace warpcheck::protocol
