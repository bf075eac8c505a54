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
  if (!is_new(protocol::record::store, {kernel.id(), location, cause(allocation.name), watched}))
    return;
  const Location& place = kernel.location(location);
  send_record({std::string(protocol::record::store),
               {{"kernel", kernel.name()},
                {"file", std::string(place.file)},
                {"line", std::to_string(place.line)},
                {"array", allocation.name},
                {"watched", watched ? "1" : "0"}}});
}

}  // namespace warpcheck::sim
