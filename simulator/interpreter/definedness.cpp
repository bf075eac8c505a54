#include "interpreter/definedness.hpp"

#include "interpreter/diagnosis.hpp"
#include "interpreter/windows.hpp"
#include "memory/address_space.hpp"
#include "report/settings.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

using Bits = PerLane<std::uint64_t>;

/// Runs the instruction with all undefined bits 0 and with all 1, and gives the bits of the result
/// that differ. Only undefined bits of the sources are left changed, and the destination.
Bits probe(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Frame& frame = *warp.frame;
  const Operand destination = instruction.destinations[0];
  std::array<Bits, 5> values;
  Bits old_result;
  for (const unsigned lane : Each(lanes)) {
    old_result[lane] = frame.get(destination, lane);
    for (unsigned i = 0; i < instruction.source_count; ++i) {
      values[i][lane] = frame.get(
          {instruction.sources[i].slot, instruction.sources[i].is_wide() ? 64U : 32U}, lane);
    }
  }
  const auto set_sources = [&](auto value_of) {
    for (const unsigned lane : Each(lanes)) {
      frame.set(destination, lane, old_result[lane]);
      for (unsigned i = 0; i < instruction.source_count; ++i) {
        const Operand source = instruction.sources[i];
        frame.set(source, lane, value_of(values[i][lane], frame.shadow(source, lane).bits));
      }
    }
  };
  Bits differences{};
  for (const std::uint64_t fill : {std::uint64_t{0}, UINT64_MAX}) {
    set_sources([fill](std::uint64_t value, std::uint64_t undefined) {
      return (value & ~undefined) | (fill & undefined);
    });
    instruction.run(warp, instruction, lanes);
    for (const unsigned lane : Each(lanes)) differences[lane] ^= frame.get(destination, lane);
  }
  set_sources([](std::uint64_t value, std::uint64_t /*undefined*/) { return value; });
  return differences;
}

Shadow result_shadow(Frame& frame, const Instruction& instruction, unsigned lane,
                     std::uint64_t probed) {
  std::array<Shadow, 5> sources{};
  Shadow result;
  std::uint64_t any = 0;
  for (unsigned i = 0; i < instruction.source_count; ++i) {
    sources[i] = frame.shadow(instruction.sources[i], lane);
    sources[i].bits &= instruction.sources[i].mask();
    if (sources[i].bits != 0 && (any == 0 || sources[i].computed)) result = sources[i];
    any |= sources[i].bits;
  }
  if (any == 0) return {};
  const auto value = [&](unsigned i) { return frame.get(instruction.sources[i], lane); };
  const auto is_zero = [&](unsigned i) { return sources[i].bits == 0 && value(i) == 0; };
  const auto with = [&](std::uint64_t bits, bool computed) {
    result.bits = bits;
    result.computed = computed;
    result.otherwise = 0;
    return result;
  };

  switch (instruction.taint) {
    case Taint::halves:
      return with(((any & 0xffff) != 0 ? 0xffff : 0) | (any > 0xffff ? 0xffff0000 : 0), true);
    case Taint::product:
      if (is_zero(0) || is_zero(1)) return sources[2];
      [[fallthrough]];
    case Taint::sum:
      return with(any | -any, true);
    case Taint::move:
      return with(probed, result.computed);
    case Taint::shift:
      if (sources[1].bits != 0) break;
      return with(probed, result.computed || value(1) % 8 != 0);
    case Taint::blend:
      return with(probed,
                  result.computed &&
                      std::popcount(probed) == static_cast<int>(instruction.destinations[0].bits));
    case Taint::exclusive_or:
      return with(any, result.computed);
    case Taint::select:
      if (sources[2].bits == 0) return sources[value(2) != 0 ? 0 : 1];
      result = sources[2];
      return with(sources[0].bits | sources[1].bits | (value(0) ^ value(1)), true);
    case Taint::equality:
      if (((value(0) ^ value(1)) & ~any) != 0) return {};
      break;
    default:
      break;
  }
  return spoiled(result);
}

/// Narrower values would be alike by chance too often.
bool is_followed_exactly(const Instruction& instruction) {
  return instruction.exact != Exact::no && instruction.destinations[0].bits >= 32 &&
         instruction.sources[0].bits >= 32;
}

/// The result's `Shadow::otherwise`.
std::uint64_t result_otherwise(Frame& frame, const Instruction& instruction, unsigned lane) {
  const auto source = [&](unsigned i) {
    const Operand operand = instruction.sources[i];
    const Shadow shadow = frame.shadow(operand, lane);
    return shadow.bits != 0 ? shadow.otherwise & operand.mask() : frame.get(operand, lane);
  };
  switch (instruction.exact) {
    case Exact::sum:
      return source(0) + source(1);
    case Exact::difference:
      return source(0) - source(1);
    case Exact::high_half:
      return source(0) >> 32;
    case Exact::pair:
      return source(1) << 32 | source(0);
    default:
      return source(0);
  }
}

/// The kernels of CUB and Thrust work through the unused end of a last tile, and drop the results.
bool is_library_scratch(const Warp& warp, const Shadow& shadow) {
  return warp.kernel().traits().is_library &&
         (shadow.staged || shadow.source != Shadow::memory || window_of(shadow.address) != 0);
}

std::string describe_origin(const Warp& warp, const Shadow& shadow) {
  const std::string place = warp.kernel().location(shadow.location).describe();
  switch (shadow.source) {
    case Shadow::memory:
      return text("it was read at ", place, " from ", describe(locate(warp, shadow.address)),
                  ", which holds no defined value");
    case Shadow::idle_lane:
      return text("it was shuffled in at ", place, " from lane ", shadow.address,
                  ", which had exited or was not in the mask");
    default:
      return "it comes from a variable that was never given a value";
  }
}

/// The finding that waits with the value, if a kernel stored it where it was read.
std::shared_ptr<const Finding> waiting_finding(const Shadow& shadow) {
  std::shared_ptr<const Finding> finding;
  const auto allocation =
      shadow.source == Shadow::memory ? address_space().find(shadow.address) : nullptr;
  if (!allocation) return finding;
  allocation->undefined_stores.for_each_in(
      shadow.address - allocation->base, 1,
      [&](std::uint64_t /*offset*/, const UndefinedStores::Store& store) {
        finding = store.finding;
      });
  return finding;
}

constexpr std::string_view stored = "is stored to global memory";

Finding finding_of(const Warp& warp, const Instruction& instruction, unsigned lane,
                   const Shadow& shadow, std::string_view use) {
  Symptom symptom = text("an undefined value ", use, "\n  ", describe_origin(warp, shadow));
  if (shadow.source == Shadow::memory) symptom.memory = locate(warp, shadow.address);
  Finding finding = finding_at(warp, instruction, lane, Kind::uninitialized, std::move(symptom));
  finding.is_copy = use == stored && !shadow.computed;
  return finding;
}

}  // namespace

void run_tracking_definedness(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (instruction.taint == Taint::handled) return instruction.run(warp, instruction, lanes);
  Frame& frame = *warp.frame;
  const Operand destination = instruction.destinations[0];
  LaneMask undefined = 0;
  for (unsigned i = 0; i < instruction.source_count; ++i) {
    undefined |= frame.undefined[instruction.sources[i].slot] & lanes;
  }
  if (undefined == 0) {
    instruction.run(warp, instruction, lanes);
    return frame.define(destination, lanes);
  }

  const bool moves_bits = instruction.taint >= Taint::move && instruction.taint <= Taint::shift;
  const Bits probed = moves_bits ? probe(warp, instruction, undefined) : Bits{};
  const bool is_exact = is_followed_exactly(instruction);
  PerLane<Shadow> results;
  for (const unsigned lane : Each(undefined)) {
    results[lane] = result_shadow(frame, instruction, lane, probed[lane]);
    if (is_exact) results[lane].otherwise = result_otherwise(frame, instruction, lane);
  }
  instruction.run(warp, instruction, lanes);
  frame.define(destination, lanes);
  for (const unsigned lane : Each(undefined)) {
    const bool cancels =
        is_exact && (results[lane].otherwise & destination.mask()) == frame.get(destination, lane);
    if (!cancels) frame.set_shadow(destination, lane, results[lane]);
  }
}

void report_undefined(Warp& warp, const Instruction& instruction, unsigned lane,
                      const Shadow& shadow, std::string_view use, Escapes escapes) {
  if (escapes == Escapes::no && is_library_scratch(warp, shadow)) return;
  const std::uint32_t location = warp.location(instruction);
  if (!is_new(Kind::uninitialized, {warp.kernel().id(), location})) return;
  const auto waiting = waiting_finding(shadow);
  if (!waiting) return send_finding(finding_of(warp, instruction, lane, shadow, use));
  Finding finding = *waiting;
  finding.what += text("\n  later it ", use, " at ", warp.kernel().location(location).describe(),
                       ", in kernel ", warp.kernel().name());
  send_finding(finding);
}

void store_undefined(Warp& warp, const Instruction& instruction, unsigned lane,
                     const Shadow& shadow, Allocation& allocation, std::uint64_t offset) {
  if (!settings().runs_cases || !allocation.is_scratch()) {
    return report_undefined(warp, instruction, lane, shadow, stored, Escapes::yes);
  }
  auto finding = waiting_finding(shadow);
  if (!finding) {
    auto& of_line = warp.launch->undefined_stores[warp.location(instruction)];
    if (!of_line)
      of_line = std::make_shared<Finding>(finding_of(warp, instruction, lane, shadow, stored));
    finding = of_line;
  }
  const unsigned bytes = instruction.access.element_bytes;
  const std::uint64_t defined = ~shadow.bits;
  const bool was_untracked = allocation.defined_bits() == nullptr;
  allocation.copy_definedness(offset, bytes, reinterpret_cast<const std::uint8_t*>(&defined));
  allocation.undefined_stores.add(offset, {bytes, std::move(finding)});
  if (was_untracked) warp.launch->refresh_regions();
}

}  // namespace warpcheck::sim
