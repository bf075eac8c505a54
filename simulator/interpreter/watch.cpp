#include "interpreter/watch.hpp"

#include <warpcheck/protocol/channel.hpp>

#include "report/findings.hpp"
#include "report/settings.hpp"

namespace warpcheck::sim {

void note_stores(const Warp& warp, const Instruction& instruction, const Accesses& group,
                 LaneMask lanes, unsigned bytes) {
  const Allocation& allocation = *group.region.footprint->allocation;
  bool watched = false;
  if (allocation.name == settings().watched_array) {
    const std::uint64_t offset = allocation.begin + settings().watched_offset.value_or(0);
    for (const unsigned lane : Each(lanes))
      watched = watched || offset - group.offsets[lane] < bytes;
  }

  const Kernel& kernel = warp.kernel();
  const std::uint32_t location = warp.location(instruction);
  if (!is_new("store", {kernel.id(), location, hash_of(allocation.name), watched})) return;
  send_record(protocol::Store{kernel.location(location).source(), allocation.name, watched});
}

}  // namespace warpcheck::sim
