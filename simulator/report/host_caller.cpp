#include "report/host_caller.hpp"

#include <dlfcn.h>
#include <execinfo.h>

#include <array>
#include <warpcheck/protocol/channel.hpp>

#include "report/text.hpp"

namespace warpcheck::sim {

std::string describe_host_caller() {
  std::array<void*, 32> frames{};
  const int count = backtrace(frames.data(), frames.size());
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(describe_host_caller), &own);
  for (int i = 0; i < count; ++i) {
    Dl_info object{};
    if (dladdr(frames[i], &object) == 0 || object.dli_fbase == own.dli_fbase) continue;
    const std::string_view path = object.dli_fname;
    if (path.find("/libc.so") != std::string_view::npos) continue;
    // A return address is just past its call.
    const auto offset = static_cast<char*>(frames[i]) - static_cast<char*>(object.dli_fbase) - 1;
    return text(protocol::host_place, path, "+", hex(offset),
                object.dli_sname != nullptr ? ", " + demangle(object.dli_sname) : "");
  }
  return "";
}

}  // namespace warpcheck::sim
