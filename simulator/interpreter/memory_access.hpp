// What all instructions that touch memory have in common.
#pragma once

#include "interpreter/definedness.hpp"
#include "interpreter/launch.hpp"
#include "interpreter/windows.hpp"

namespace warpcheck::sim {

/// The region that an address is in or near. It has no bytes if there is none.
Region find_region(Warp& warp, Address address);

/// The same, quickly, for global memory and for a shared array that the block has used. Else null.
inline const Region* known_region(Warp& warp, const Instruction& instruction, Address address) {
  if (window_of(address) == shared_window) {
    const std::uint64_t number = region_of(address - shared_window);
    const auto& shared = warp.block->shared;
    const bool is_used = number < shared.size() && shared[number].region.history != nullptr;
    return is_used ? &shared[number].region : nullptr;
  }
  if (window_of(address) != 0) return nullptr;
  Launch& launch = *warp.launch;
  Region*& recent =
      launch.recent_regions[address_of(&instruction) / 64 % launch.recent_regions.size()];
  if (recent == nullptr || address - recent->base >= recent->end)
    recent = launch.global_region(address);
  return recent;
}

/// A load that starts a compare-and-swap loop counts as more than plain.
inline bool may_seed_swap(const Warp& warp, const Instruction& load) {
  return warp.kernel().traits().has_compare_and_swap &&
         (warp.frame->uses_of(load) & use::expected) != 0;
}

/// Splits one instruction's accesses into groups that each lie within one region, and reports the
/// lanes that lie in none.
///
///     for (Accesses group(warp, instruction, lanes, writes); group.next();) ...
class Accesses {
 public:
  /// The address is the instruction's first source.
  Accesses(Warp& warp, const Instruction& instruction, LaneMask active, bool writes)
      : warp_(warp),
        instruction_(instruction),
        rest_(active),
        bytes_(instruction.access.bytes()),
        alignment_(instruction.access.alignment()),
        writes_(writes) {
    const Operand base = instruction.sources[0];
    const std::uint64_t offset = instruction.access.offset;
    const Address window = window_of(instruction.access.space);
    excused_ = require_defined(warp, instruction, base, active, "forms an address");
    if (base.is_wide()) {
      const auto* const values = warp.frame->values<std::uint64_t>(base);
      for (unsigned l = 0; l < warp_size; ++l) addresses_[l] = window + values[l] + offset;
    } else {
      const auto* const values = warp.frame->values<std::uint32_t>(base);
      for (unsigned l = 0; l < warp_size; ++l) {
        addresses_[l] = window + static_cast<std::uint32_t>(values[l] + offset);
      }
    }
  }

  /// One lane's access at a generic address.
  Accesses(Warp& warp, const Instruction& instruction, unsigned lane, Address address,
           unsigned bytes, bool writes)
      : warp_(warp),
        instruction_(instruction),
        rest_(lane_bit(lane)),
        bytes_(bytes),
        alignment_(bytes),
        writes_(writes) {
    addresses_.fill(address);
  }

  bool next() {
    while (rest_ != 0) {
      choose_region(addresses_[first_lane(rest_)]);
      // The top bit of `outside` is set if the offset is below the first or above the last.
      const std::uint64_t begin = region.begin;
      const std::uint64_t last = region.end - bytes_;
      const std::uint64_t base = region.base;
      const std::uint64_t low_bits = alignment_ - 1;
      std::uint64_t outside = 0;
      std::uint64_t all_bits = 0;
      const auto look = [&](auto is_wanted) {
        for (unsigned l = 0; l < warp_size; ++l) {
          const std::uint64_t address = addresses_[l];
          const std::uint64_t offset = offsets[l] = address - base;
          outside |= is_wanted(l) & ((offset - begin) | (last - offset) | offset);
          all_bits |= is_wanted(l) & address;
        }
      };
      if (rest_ == all_lanes) {
        look([](unsigned) { return UINT64_MAX; });
      } else {
        look([wanted = std::uint64_t{rest_}](unsigned l) {
          return (wanted & lane_bits<std::uint64_t>[l]) != 0 ? UINT64_MAX : 0;
        });
      }
      const std::uint64_t trouble = outside >> 63 | (all_bits & low_bits);
      lanes = trouble == 0 ? std::exchange(rest_, 0) : sort_out();
      if (lanes == 0) continue;
      if (region.local != nullptr) {
        const std::uint64_t stride = region.local->bytes_per_lane;
        for (unsigned l = 0; l < warp_size; ++l) offsets[l] += l * stride;
      }
      return true;
    }
    return false;
  }

  std::uint8_t* data(unsigned lane) const { return region.data + offsets[lane]; }
  std::uint8_t* defined(unsigned lane) const { return region.defined + offsets[lane]; }
  Address address(unsigned lane) const { return addresses_[lane]; }

  /// The event of some of the group's lanes, as the instruction alone describes it.
  Access event(LaneMask which, Action action) const;
  /// Shows it to the checkers.
  void emit(const Access& access) const;
  [[gnu::noinline]] void emit(Action action) const { emit(event(lanes, action)); }
  void emit_plain_load() const {
    if (region.history == nullptr) return;
    if (may_seed_swap(warp_, instruction_) ||
        !warp_.launch->checkers.on_read(
            {warp_.threads(lanes), warp_.location(instruction_), region.history, region.footprint,
             offsets[first_lane(lanes)], &offsets, bytes_, instruction_.access.element_bytes}))
      emit(Action::load);
  }

  Region region;
  LaneMask lanes = 0;
  Offsets offsets;
  /// The lanes that have been dropped so far.
  LaneMask stray = 0;

 private:
  void choose_region(Address address) {
    const Region* const known = known_region(warp_, instruction_, address);
    region = known != nullptr ? *known : find_region(warp_, address);
  }

  LaneMask sort_out();

  Warp& warp_;
  const Instruction& instruction_;
  PerLane<Address> addresses_;
  LaneMask rest_;
  /// Lanes whose address is undefined, which has been reported and explains the rest.
  LaneMask excused_ = 0;
  unsigned bytes_;
  unsigned alignment_;
  bool writes_;
};

}  // namespace warpcheck::sim
