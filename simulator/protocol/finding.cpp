#include <warpcheck/protocol/finding.hpp>

#include <sstream>
#include <warpcheck/protocol/names.hpp>

namespace warpcheck::protocol {
namespace {

std::ostream& operator<<(std::ostream& out, const Coordinates& at) {
  return out << '(' << at[0] << ',' << at[1] << ',' << at[2] << ')';
}

std::ostream& operator<<(std::ostream& out, const DeviceSite& site) {
  const bool is_group = site.threads != 0;
  if (!site.action.empty()) out << "\n  ";
  if (is_group) out << site.threads << (site.threads == 1 ? " thread " : " threads ");
  out << site.action << " at " << describe(site.stack.front()) << (is_group ? ", first" : ",")
      << " block " << site.block << " thread " << site.thread;
  for (std::size_t i = 1; i < site.stack.size(); ++i) {
    out << "\n    called from " << describe(site.stack[i]);
  }
  return out;
}

std::ostream& operator<<(std::ostream& out, const HostSite& host) {
  for (const SourceLine& source : host.stack) {
    out << (&source == host.stack.data() ? "" : "\n    called from ") << describe(source);
  }
  if (!host.stack.empty()) return out;
  out << host.object << std::hex;
  for (std::size_t i = 0; i < host.offsets.size(); ++i) {
    out << (i == 0 ? "+0x" : " from 0x") << host.offsets[i];
  }
  return out << std::dec << (host.function.empty() ? "" : ", ") << host.function;
}

}  // namespace

std::string_view name_of(Kind kind) {
  constexpr auto names = std::to_array<std::string_view>(
      {"memory-kind", "out-of-bounds", "misaligned", "use-after-free", "uninitialized", "data-race",
       "stream-race", "bad-sync", "cuda-error", "hang", "misuse", "non-finite", "leak",
       "unchecked"});
  static_assert(names.size() == static_cast<std::size_t>(Kind::unchecked) + 1);
  return names.at(static_cast<std::size_t>(kind));
}

bool is_of_kokkos(std::string_view file) {
  return file.substr(file.rfind('/') + 1).starts_with("Kokkos_") ||
         file.find("desul/atomics/") != std::string_view::npos;
}

std::string describe(const SourceLine& source) {
  const std::string line = std::to_string(source.line);
  return source.file.empty() ? "PTX line " + line + " (nvcc -lineinfo gives source lines)"
                             : source.file + ":" + line;
}

std::string describe(const MemoryPlace& place) {
  return place.offset ? "offset " + std::to_string(*place.offset) + " of " + place.region
                      : place.region;
}

std::string describe(const Finding& finding) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << finding.what;
  if (!finding.sites.empty()) out << "\n  in kernel " << shortened(finding.kernel);
  for (const DeviceSite& site : finding.sites) out << site;
  if (!finding.routine.empty()) out << "\n  in " << finding.routine;
  if (finding.host) {
    out << (finding.routine.empty() ? "\n  in host code at " : ", called at ") << *finding.host;
  }
  if (!finding.process.command.empty()) out << "\n  in the process " << finding.process.command;
  return out.str();
}

}  // namespace warpcheck::protocol
