// The short way for the commonest loads and stores: plain ones of defined values, in which the
// lanes of a whole warp take neighbouring elements in order. Any other goes the long way, through
// `Instruction::inner`.
#pragma once

#include "interpreter/instructions/lanewise.hpp"
#include "interpreter/memory_access.hpp"

namespace warpcheck::sim {

template <class Word>
class Run {
 public:
  template <bool stores>
  static void run(Warp& warp, const Instruction& instruction, LaneMask lanes) {
    if (lanes != all_lanes || !(stores ? store(warp, instruction) : load(warp, instruction)))
      instruction.inner(warp, instruction, lanes);
  }

 private:
  /// These two change nothing if they return false.
  static bool load(Warp& warp, const Instruction& instruction) {
    Run run;
    if (!run.find(warp, instruction) || may_seed_swap(warp, instruction)) return false;
    if (const u8* const defined = run.region_->defined) {
      const auto* const bits = reinterpret_cast<const Word*>(defined + run.offset_);
      Word all = ~Word{0};
      for (unsigned l = 0; l < warp_size; ++l) all &= bits[l];
      if (all != ~Word{0}) return false;
    }
    if (!warp.launch->checkers.on_read(run.event(warp, instruction))) return false;
    write_lanes(warp.frame->values<Word>(instruction.destinations[0]), run.data(), all_lanes);
    warp.frame->define(instruction.destinations[0], all_lanes);
    return true;
  }

  static bool store(Warp& warp, const Instruction& instruction) {
    Run run;
    Launch& launch = *warp.launch;
    if (!run.find(warp, instruction) || warp.frame->undefined_lanes(instruction.sources[1]) != 0 ||
        launch.watches_stores || !launch.checkers.on_write(run.event(warp, instruction)))
      return false;
    const Word* const values = warp.frame->values<Word>(instruction.sources[1]);
    Word changes = 0;
    for (unsigned l = 0; l < warp_size; ++l) changes |= run.data()[l] ^ values[l];
    if (changes != 0) ++launch.changes;
    write_lanes(run.data(), values, all_lanes);
    if (u8* const defined = run.region_->defined) {
      static constexpr auto ones = [] {
        PerLane<Word> all;
        all.fill(~Word{0});
        return all;
      }();
      write_lanes(reinterpret_cast<Word*>(defined + run.offset_), ones.data(), all_lanes);
    }
    return true;
  }

  static constexpr unsigned bytes = warp_size * sizeof(Word);

  template <class Pointer>
  static bool are_neighbours(const Pointer* addresses) {
    constexpr Pointer step = sizeof(Word);
    const Pointer first = addresses[0];
    if (addresses[warp_size - 1] != first + (warp_size - 1) * step) return false;
    Pointer differences = 0;
    for (unsigned l = 0; l < warp_size; ++l)
      differences |= (addresses[l] - lane_numbers<Pointer>[l] * step) ^ first;
    return differences == 0;
  }

  bool find(Warp& warp, const Instruction& instruction) {
    const MemoryAccess& access = instruction.access;
    const Operand base = instruction.sources[0];
    Frame& frame = *warp.frame;
    // A lock of Kokkos is given its order after decoding.
    if (access.order.is_strong() || frame.undefined_lanes(base) != 0) return false;
    Address address = window_of(access.space);
    if (base.is_wide()) {
      if (!are_neighbours(frame.values<u64>(base))) return false;
      address += frame.values<u64>(base)[0] + access.offset;
    } else {
      if (!are_neighbours(frame.values<u32>(base))) return false;
      address += static_cast<u32>(frame.values<u32>(base)[0] + access.offset);
    }
    region_ = known_region(warp, instruction, address);
    if (region_ == nullptr || address % sizeof(Word) != 0) return false;
    offset_ = address - region_->base;
    return offset_ >= region_->begin && offset_ < region_->end && bytes <= region_->end - offset_;
  }

  Word* data() const { return reinterpret_cast<Word*>(region_->data + offset_); }

  PlainAccess event(const Warp& warp, const Instruction& instruction) const {
    return {warp.threads(all_lanes),
            warp.location(instruction),
            region_->history,
            region_->footprint,
            offset_,
            nullptr,
            sizeof(Word),
            sizeof(Word)};
  }

  const Region* region_ = nullptr;
  u64 offset_ = 0;
};

/// Has a load or a store of a whole register try the short way first.
template <bool stores>
void try_as_run(Instruction& instruction, Operand value) {
  const MemoryAccess& access = instruction.access;
  const bool is_shareable = access.space != Space::local && access.space != Space::param;
  if (!is_shareable || access.elements != 1 || access.order.is_strong() || value.bits < 32 ||
      value.bits != 8U * access.element_bytes)
    return;
  instruction.inner = instruction.run;
  instruction.run =
      value.is_wide() ? vectorized<Run<u64>::run<stores>>() : vectorized<Run<u32>::run<stores>>();
}

}  // namespace warpcheck::sim
