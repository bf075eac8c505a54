#include "process/host_lines.hpp"

#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <utility>

namespace warpcheck {
namespace {

using protocol::SourceLine;

/// The line of an address and, if its function was inlined, that of each call.
std::vector<SourceLine> lines_at(Dwfl_Module* module, Dwarf_Addr address) {
  // clang writes no index of addresses, so each unit is asked.
  Dwarf_Addr bias = 0;
  Dwarf_Die* unit = dwfl_module_nextcu(module, nullptr, &bias);
  while (unit != nullptr && dwarf_haspc(unit, address - bias) <= 0)
    unit = dwfl_module_nextcu(module, unit, &bias);
  Dwarf_Line* const row = dwarf_getsrc_die(unit, address - bias);
  const char* const file = dwarf_linesrc(row, nullptr, nullptr);
  int line = 0;
  if (file == nullptr || dwarf_lineno(row, &line) != 0) return {};
  Dwarf_Attribute attribute;
  const char* const compiled_in = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
  const std::filesystem::path folder = compiled_in != nullptr ? compiled_in : "";
  std::vector<SourceLine> lines = {{folder / file, static_cast<std::uint64_t>(line)}};

  Dwarf_Files* files = nullptr;
  Dwarf_Die* scopes = nullptr;
  if (dwarf_getsrcfiles(unit, &files, nullptr) != 0 ||
      dwarf_getscopes(unit, address - bias, &scopes) <= 0) {
    return lines;
  }
  // Those are the scopes of the inlined function's definition; these are the ones round its call.
  Dwarf_Die innermost = scopes[0];
  std::free(std::exchange(scopes, nullptr));
  const int depth = dwarf_getscopes_die(&innermost, &scopes);
  for (int i = 0; i < depth; ++i) {
    const auto number = [&](unsigned name) {
      Dwarf_Word value = 0;
      dwarf_formudata(dwarf_attr(&scopes[i], name, &attribute), &value);
      return value;
    };
    if (dwarf_tag(&scopes[i]) != DW_TAG_inlined_subroutine) continue;
    if (const char* const caller =
            dwarf_filesrc(files, number(DW_AT_call_file), nullptr, nullptr)) {
      lines.push_back({folder / caller, number(DW_AT_call_line)});
    }
  }
  std::free(scopes);
  return lines;
}

bool is_library_header(const std::string& file) {
  return file.find("/include/c++/") != std::string::npos ||
         file.find("/include/crt/") != std::string::npos ||
         file.find("/include/warpcheck/") != std::string::npos || file.ends_with("/cuda_runtime.h");
}

}  // namespace

std::vector<SourceLine> source_lines_of(const protocol::HostSite& site) {
  // This finds separate debug files on this machine, and asks no server.
  static constexpr Dwfl_Callbacks callbacks{.find_debuginfo = dwfl_build_id_find_debuginfo};
  const std::unique_ptr<Dwfl, void (*)(Dwfl*)> session(dwfl_begin(&callbacks), dwfl_end);
  Dwfl_Module* const module = dwfl_report_elf(session.get(), "", site.object.c_str(), -1, 0, false);
  dwfl_report_end(session.get(), nullptr, nullptr);
  Dwarf_Addr start = 0;
  if (dwfl_module_info(module, nullptr, &start, nullptr, nullptr, nullptr, nullptr, nullptr) ==
      nullptr) {
    return {};
  }

  constexpr std::size_t most_lines = 4;
  std::vector<SourceLine> stack;
  bool in_stub = false;
  for (const std::uint64_t offset : site.offsets) {
    for (const SourceLine& source : lines_at(module, start + offset)) {
      // nvcc's stub of a kernel is called by a function that has the line of the kernel itself.
      const bool called_stub = std::exchange(in_stub, source.file.ends_with(".stub.c"));
      if (source.line != 0 && !is_library_header(source.file) && !in_stub && !called_stub &&
          stack.size() < most_lines) {
        stack.push_back(source);
      }
    }
  }
  return stack;
}

}  // namespace warpcheck
