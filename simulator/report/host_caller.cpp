#include "report/host_caller.hpp"

#include <dlfcn.h>
#include <execinfo.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "report/findings.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {

namespace {

/// Where the handlers of SIGSEGV return to. The frames above it are theirs.
void* signal_return() {
  struct sigaction action{};
  sigaction(SIGSEGV, nullptr, &action);
  return reinterpret_cast<void*>(action.sa_restorer);
}

}  // namespace

std::optional<protocol::HostSite> host_caller() {
  std::array<void*, 32> frames{};
  const int count = backtrace(frames.data(), frames.size());
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(host_caller), &own);
  const auto handled = std::find(frames.begin(), frames.begin() + count, signal_return());
  const int faulting = handled - frames.begin() < count ? handled - frames.begin() + 1 : -1;
  for (int i = std::max(faulting, 0); i < count; ++i) {
    Dl_info object{};
    if (dladdr(frames[i], &object) == 0 || object.dli_fbase == own.dli_fbase) continue;
    const std::string_view path = object.dli_fname;
    const auto is = [&](std::string_view file) { return path.find(file) != path.npos; };
    if (is("/libc.so") || is("/libasan.so") || is(models_file)) continue;
    // A return address is just past its call.
    const auto offset = [&](int frame) {
      return static_cast<std::uint64_t>(static_cast<char*>(frames[frame]) -
                                        static_cast<char*>(object.dli_fbase) -
                                        (frame == faulting ? 0 : 1));
    };
    // The first frames may be the toolkit's wrappers: a launch goes through up to four.
    protocol::HostSite site{object.dli_fname, {offset(i)}};
    for (int outer = i + 1; outer < std::min(count, i + 5); ++outer) {
      Dl_info caller{};
      if (dladdr(frames[outer], &caller) == 0 || caller.dli_fbase != object.dli_fbase) break;
      site.offsets.push_back(offset(outer));
    }
    if (object.dli_sname != nullptr) site.function = demangle(object.dli_sname);
    return site;
  }
  return std::nullopt;
}

std::uint64_t hash_of(const std::optional<protocol::HostSite>& site) {
  if (!site) return 0;
  std::uint64_t hash = hash_of(site->object);
  for (const std::uint64_t offset : site->offsets) hash = 31 * hash + offset;
  return hash;
}

}  // namespace warpcheck::sim
