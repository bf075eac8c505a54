#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "interpreter/instruction.hpp"
#include "memory/allocation.hpp"

namespace warpcheck::sim {

struct Function;

/// Which bits of one lane's register are undefined, and where they came from.
struct Shadow {
  enum Source : std::uint8_t { memory, idle_lane, unset_register };

  std::uint64_t bits = 0;
  /// The generic address that was read, or the number of the idle lane.
  Address address = 0;
  std::uint32_t location = 0;
  Source source = unset_register;
  /// It went through arithmetic, and so is not padding that is being copied.
  bool computed = false;
  /// It went through shared memory.
  bool staged = false;
  /// What the register would hold if each unknown value that went into it were a random number.
  /// Where that is just what it does hold, those values have cancelled. 0 until one is drawn.
  std::uint64_t otherwise = 0;
};

/// Memory of which each lane has its own copy, one after another.
struct LaneMemory {
  struct Stored {
    unsigned bytes;
    Shadow shadow;
  };

  /// Drops what `stored` has of these bytes.
  void forget(std::uint64_t offset, std::uint64_t bytes);

  std::uint64_t bytes_per_lane = 0;
  std::vector<std::uint8_t> data;
  std::vector<std::uint8_t> defined;
  /// The undefined values that were stored, by offset. Defined ones may have replaced them since.
  std::map<std::uint64_t, Stored> stored;
};

/// The registers and local memory of the lanes that entered a function together.
struct Frame {
  /// Holds a 32-bit value for each lane. A 64-bit register takes two.
  struct alignas(64) Slot {
    std::uint8_t bytes[warp_size * 4];
  };

  explicit Frame(Function& of);
  void enter(LaneMask entering, Frame* from, const Instruction* by);

  /// All that may become of an instruction's result, here and in the callers.
  Uses uses_of(const Instruction& instruction) const;
  /// Whether an atomic operation's result has decided that the instruction, or a call to it, runs.
  bool guards(const Instruction& instruction) const;

  template <class Word>
  Word* values(Operand operand) {
    return reinterpret_cast<Word*>(&slots[operand.slot]);
  }
  /// Zero-extended.
  std::uint64_t get(Operand operand, unsigned lane) {
    if (operand.is_wide()) return values<std::uint64_t>(operand)[lane];
    return values<std::uint32_t>(operand)[lane] & UINT32_MAX >> (32 - operand.bits);
  }
  void set(Operand operand, unsigned lane, std::uint64_t value) {
    if (operand.is_wide()) {
      values<std::uint64_t>(operand)[lane] = value;
    } else {
      values<std::uint32_t>(operand)[lane] = value;
    }
  }

  LaneMask true_lanes(Operand predicate) {
    const std::uint32_t* const truths = values<std::uint32_t>(predicate);
    LaneMask holding = 0;
    for (unsigned l = 0; l < warp_size; ++l) holding |= -(truths[l] & 1) & lane_bits<LaneMask>[l];
    return holding;
  }

  LaneMask undefined_lanes(Operand operand) const { return tainted ? undefined[operand.slot] : 0; }
  Shadow shadow(Operand operand, unsigned lane) const {
    if (!has_lane(undefined_lanes(operand), lane)) return {};
    return has_lane(never_set[operand.slot], lane) ? unset_shadow(operand, lane)
                                                   : (*shadows[operand.slot])[lane];
  }
  void define(Operand operand, LaneMask defined) {
    if (tainted) undefined[operand.slot] &= ~defined;
  }
  void set_shadow(Operand operand, unsigned lane, Shadow shadow);
  void unset(Operand operand, LaneMask which) {
    tainted = true;
    undefined[operand.slot] |= which;
    never_set[operand.slot] |= which;
  }
  Shadow unset_shadow(Operand operand, unsigned lane) const;

  Function& function;
  std::vector<Slot> slots;
  /// False while every register is defined, which spares all tracking.
  bool tainted = false;
  std::vector<LaneMask> undefined;
  /// Those of the undefined lanes that have no entry in `shadows`.
  std::vector<LaneMask> never_set;
  std::vector<std::unique_ptr<PerLane<Shadow>>> shadows;
  LaneMemory variables;
  LaneMemory parameters;

  LaneMask lanes = 0;
  unsigned depth = 0;
  /// Differs each time that the frame is entered.
  std::uint64_t serial = 0;
  Frame* caller = nullptr;
  const Instruction* call = nullptr;
  /// The location of that call, with those of the calls before it.
  std::uint32_t call_site = 0;
};

/// A variable's place in a `LaneMemory`, or among a kernel's parameters.
struct Slice {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

/// The local memory that an address is in or near.
struct LocalPlace {
  Frame* frame;
  bool is_parameter;
  /// The address of offset 0 of that memory, within the local window.
  Address base;
  /// The part of it that the address may reach.
  Slice variable;
};

/// Looks in the frame and its callers. `address` is within the local window.
std::optional<LocalPlace> find_local(Frame* frame, Address address);

struct Call {
  /// Runs for one lane, and returns the result.
  using Builtin = std::uint64_t (*)(Warp&, const Instruction&, unsigned lane,
                                    std::span<const std::uint64_t> arguments);

  /// With neither, the instruction's source holds the function's address.
  Function* callee = nullptr;
  Builtin builtin = nullptr;
  std::vector<Slice> arguments;
  std::vector<Slice> results;
};

struct Function {
  struct Constant {
    Operand operand;
    std::uint64_t value;
  };

  /// Where the instruction that ends a block may jump.
  std::vector<std::uint32_t> targets_of(const Instruction& last) const;

  Frame* take_frame();
  void return_frame(Frame* frame) { spare_frames.push_back(frame); }
  /// Call only while no launch runs the function.
  void trim_frames();

  std::string_view name;
  std::vector<Instruction> code;
  std::vector<Call> calls;
  std::vector<std::vector<std::uint32_t>> jump_tables;
  /// Why the instructions that cannot run cannot.
  std::vector<std::string> refusals;
  std::vector<Constant> constants;
  /// Registers that some path reads before it writes them.
  std::vector<Operand> unset;
  std::uint32_t slot_count = 0;
  std::uint64_t variable_bytes = 0;
  /// Where the local variables whose address is taken begin, in ascending order.
  std::vector<std::uint64_t> variable_starts;
  std::uint64_t parameter_bytes = 0;
  std::vector<Slice> parameters;
  std::vector<Slice> results;

  std::vector<std::unique_ptr<Frame>> frames;
  std::vector<Frame*> spare_frames;
};

}  // namespace warpcheck::sim
