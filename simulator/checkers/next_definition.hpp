#pragma once

#include <dlfcn.h>

#include <atomic>

namespace warpcheck::sim {

/// The definition that the simulator's own of a function of the C library hides. It takes no lock,
/// since the lookup may allocate.
template <auto own>
auto* next_definition(const char* name) {
  static constinit std::atomic<void*> next = nullptr;
  if (next == nullptr) next = dlsym(RTLD_NEXT, name);
  return reinterpret_cast<decltype(own)>(next.load());
}

}  // namespace warpcheck::sim

#define WARPCHECK_NEXT(function) warpcheck::sim::next_definition<function>(#function)
