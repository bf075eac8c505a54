// The qualifiers that loads, stores, atomics and fences share.
#pragma once

#include "interpreter/decoder.hpp"

namespace warpcheck::sim {

/// A cluster is always one block here.
inline bool take_scope(Decoder& decoder, MemoryAccess& access) {
  const auto index = decoder.take_any({"cta", "cluster", "gpu", "gl", "sys"});
  if (!index) return false;
  access.order.scope = *index < 2 ? Scope::block : Scope::device;
  access.reaches_host = *index == 4;
  return true;
}

/// Reads the space, the order, the scope and any cache hints.
inline MemoryAccess take_memory_qualifiers(Decoder& decoder) {
  MemoryAccess access{.space = decoder.take_space()};
  decoder.take("weak");
  decoder.take("mmio");
  const auto order = decoder.take_any({"relaxed", "acquire", "release", "acq_rel", "volatile"});
  access.order.acquires = order == 1U || order == 3U;
  access.order.releases = order == 2U || order == 3U;

  if (!take_scope(decoder, access) && order) {
    access.order.scope = Scope::device;
    access.reaches_host = true;
  }
  access.order.coherent = decoder.take_any({"cg", "cv"}) || access.order.is_strong();
  access.order.read_only = decoder.take("nc");
  decoder.take_any({"ca", "cs", "lu", "wb", "wt"});
  decoder.take_prefixed("L1::");
  decoder.take_prefixed("L2::");
  return access;
}

}  // namespace warpcheck::sim
