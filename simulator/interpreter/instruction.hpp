// Decoded code. One PTX statement becomes one or a few instructions.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "checkers/events.hpp"
#include "ptx/syntax.hpp"

namespace warpcheck::sim {

using ptx::Space;
using ptx::Type;

struct Frame;
struct Instruction;
struct Warp;

/// A register or a constant: one value for each lane, of 64 bits or else of 32. A predicate is 0
/// or 1. The bits above `bits` mean nothing.
struct Operand {
  /// Where it is in its frame. Until registers are assigned, the number of the virtual register.
  std::uint32_t slot = 0;
  std::uint32_t bits = 0;

  bool is_wide() const { return bits == 64; }
  std::uint64_t mask() const { return UINT64_MAX >> (64 - bits); }
};

/// The lanes that came to one warp-level instruction together.
struct LaneGroup {
  const Instruction* instruction;
  Frame* frame;
  LaneMask lanes;
};

using Handler = void (*)(Warp&, const Instruction&, LaneMask);
using Values = std::array<std::uint64_t, 4>;
using ScalarFunction = std::uint64_t (*)(const Instruction&, const Values&);
using Exchange = void (*)(Warp&, std::span<const LaneGroup>, LaneMask all);

enum class Flow : std::uint8_t {
  next,
  /// To `target`, or with a source: there if it is true, and to `otherwise` if not.
  branch,
  /// Through the function's jump table number `mode`.
  table,
  call,
  ret,
  exit,
  barrier,
  /// Waits for the lanes that its first source names, then runs `exchange`.
  collective,
};

/// How undefined bits pass from the sources to the destination.
enum class Taint : std::uint8_t {
  /// The handler sees to it.
  handled,
  /// Any undefined bit spoils all.
  mix,
  /// It spoils its own 16 bits.
  halves,
  /// It spoils the bits from there up.
  sum,
  /// Like `sum`, but a defined zero among the first two sources makes their product defined.
  product,
  /// Bits are moved, masked or extended, so trying them as zeros and as ones shows where they go.
  move,
  /// Like `move`, but puts several values into one word, as the copy of a struct may.
  blend,
  /// Like `move`. A shift by whole bytes takes a word apart, and any other is arithmetic.
  shift,
  exclusive_or,
  select,
  /// Defined bits that differ settle it.
  equality,
};

/// The instructions through which an undefined integer is followed exactly, so that it can cancel.
/// CUB takes a thread's own term out of an inclusive sum to get the exclusive one.
enum class Exact : std::uint8_t { no, copy, sum, difference, high_half, pair };

struct MemoryAccess {
  Space space = Space::generic;
  std::uint8_t element_bytes = 0;
  std::uint8_t elements = 1;
  /// It is the first of the two instructions that a vector of eight elements becomes.
  bool is_first_half = false;
  Ordering order;
  /// Of ld, st, atom and red.
  std::optional<Action> action;
  /// Volatile or of system scope, and so a way to talk to host code.
  bool reaches_host = false;
  /// Where the parameter of a function or of a call starts, if one is accessed by its name.
  std::optional<std::uint32_t> parameter;
  /// Added to the first source to make the address.
  std::uint64_t offset = 0;

  unsigned bytes() const { return element_bytes * elements; }
  unsigned alignment() const { return is_first_half ? 2 * bytes() : bytes(); }
};

struct Instruction {
  Handler run = nullptr;
  Flow flow = Flow::next;
  Taint taint = Taint::handled;
  std::uint8_t destination_count = 0;
  std::uint8_t source_count = 0;
  /// Means what the handler wants it to.
  std::uint32_t mode = 0;
  std::array<Operand, 4> destinations{};
  std::array<Operand, 5> sources{};
  std::uint32_t target = 0;
  std::uint32_t otherwise = 0;
  MemoryAccess access;
  Type type;
  Type source_type;
  Exact exact = Exact::no;
  ScalarFunction scalar = nullptr;
  /// What `run` wraps.
  Handler inner = nullptr;
  Exchange exchange = nullptr;
  /// Index of the source line in the kernel's table.
  std::uint32_t location = 0;
  /// All of its chain of inlined calls is in the toolkit's headers, or its innermost is.
  bool in_library = false;
  bool written_by_library = false;
  /// It makes an address in local or shared memory.
  bool points_inside = false;
  /// It is a comparison other than for equality.
  bool compares_size = false;
  /// Whether it runs depends on what an atomic operation returned, in its own function.
  bool is_guarded = false;
  /// Of its results, in its own function.
  Uses uses = 0;
  std::string_view text;

  std::span<const Operand> used_sources() const { return {sources.data(), source_count}; }
  std::span<const Operand> used_destinations() const {
    return {destinations.data(), destination_count};
  }
  /// The opcode with its modifiers.
  std::string_view mnemonic() const { return text.substr(0, text.find_first_of(" \t")); }

  bool ends_block() const {
    return flow == Flow::branch || flow == Flow::table || flow == Flow::ret || flow == Flow::exit;
  }
};

/// `mode` of a `Flow::barrier`. Its sources are the barrier's number, the number of threads (0 for
/// all), and the predicate to reduce.
namespace barrier_mode {
inline constexpr std::uint32_t aligned = 1;
inline constexpr std::uint32_t arrive_only = 2;
inline constexpr std::uint32_t count = 4;
inline constexpr std::uint32_t all = 8;
inline constexpr std::uint32_t any = 16;
}  // namespace barrier_mode

}  // namespace warpcheck::sim
