#include <algorithm>
#include <cstring>

#include "interpreter/definedness.hpp"
#include "interpreter/diagnosis.hpp"
#include "interpreter/launch.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

constexpr unsigned deepest_call = 1000;

void copy_parameters(const LaneMemory& from, std::span<const Slice> sources, LaneMemory& to,
                     std::span<const Slice> destinations, LaneMask lanes) {
  for (std::size_t i = 0; i < std::min(sources.size(), destinations.size()); ++i) {
    const std::uint64_t bytes = std::min(sources[i].bytes, destinations[i].bytes);
    for (const unsigned lane : Each(bytes != 0 ? lanes : 0)) {
      const std::uint64_t source = lane * from.bytes_per_lane + sources[i].offset;
      const std::uint64_t destination = lane * to.bytes_per_lane + destinations[i].offset;
      std::memcpy(&to.data[destination], &from.data[source], bytes);
      std::memcpy(&to.defined[destination], &from.defined[source], bytes);
      if (from.stored.empty() && to.stored.empty()) continue;
      to.forget(destination, bytes);
      for (auto entry = from.stored.lower_bound(source);
           entry != from.stored.end() && entry->first + entry->second.bytes <= source + bytes;
           ++entry) {
        to.stored[entry->first - source + destination] = entry->second;
      }
    }
  }
}

void leave(Frame* frame, LaneMask lanes) {
  frame->lanes &= ~lanes;
  if (frame->lanes == 0) frame->function.return_frame(frame);
}

void call_function(Warp& warp, const Path& path, LaneMask lanes, Function& callee) {
  if (path.frame->depth == deepest_call) {
    abort_launch(warp, *path.pc, first_lane(lanes),
                 text("the stack overflows: calls are ", deepest_call, " deep"));
  }
  Frame* const frame = callee.take_frame();
  frame->enter(lanes, path.frame, path.pc);
  frame->call_site = warp.location(*path.pc);
  copy_parameters(path.frame->parameters, path.frame->function.calls[path.pc->mode].arguments,
                  frame->parameters, callee.parameters, lanes);
  place(warp, {callee.code.data(), frame, lanes, Path::ready, 0, path.last_poll});
}

void call_builtin(Warp& warp, const Path& path, const Call& call) {
  LaneMemory& memory = path.frame->parameters;
  for (const unsigned lane : Each(path.lanes)) {
    const std::uint64_t own = lane * memory.bytes_per_lane;
    std::array<std::uint64_t, 8> arguments{};
    for (std::size_t i = 0; i < std::min(arguments.size(), call.arguments.size()); ++i) {
      const std::uint64_t offset = own + call.arguments[i].offset;
      const std::uint64_t bytes = std::min<std::uint64_t>(8, call.arguments[i].bytes);
      std::memcpy(&arguments[i], &memory.data[offset], bytes);
      const auto stored = memory.stored.find(offset);
      const std::span defined(&memory.defined[offset], bytes);
      if (stored != memory.stored.end() && std::ranges::min(defined) != 0xff) {
        report_undefined(warp, *path.pc, lane, stored->second.shadow,
                         "is passed to malloc, free or printf");
      }
    }
    const std::uint64_t result = call.builtin(warp, *path.pc, lane, arguments);
    for (const auto& [offset, bytes] : call.results) {
      std::memcpy(&memory.data[own + offset], &result, std::min<std::uint64_t>(8, bytes));
      std::memset(&memory.defined[own + offset], 0xff, bytes);
    }
  }
  place(warp, {path.pc + 1, path.frame, path.lanes});
}

void call_through_pointer(Warp& warp, const Path& path) {
  const Operand pointer = path.pc->sources[0];
  require_defined(warp, *path.pc, pointer, path.lanes, "is the address of a function");
  for (LaneMask rest = path.lanes; rest != 0;) {
    const Address address = path.frame->get(pointer, first_lane(rest));
    const Module::Symbol* const symbol = warp.kernel().module().function_at(address);
    if (symbol == nullptr || symbol->function->is_kernel) {
      abort_launch(warp, *path.pc, first_lane(rest),
                   text("a call goes to ", hex(address), ", which is no device function"));
    }
    LaneMask group = 0;
    for (const unsigned lane : Each(rest)) {
      if (path.frame->get(pointer, lane) == address) group |= lane_bit(lane);
    }
    rest &= ~group;
    call_function(warp, path, group, warp.kernel().function(*symbol));
  }
}

}  // namespace

std::uint32_t Warp::location_in_call(const Instruction& instruction) const {
  if (instruction.in_library) return frame->call_site;
  return kernel().within(instruction.location, frame->call_site);
}

void enter_call(Warp& warp, const Path& path) {
  const Call& call = path.frame->function.calls[path.pc->mode];
  if (call.builtin != nullptr) return call_builtin(warp, path, call);
  if (call.callee != nullptr) return call_function(warp, path, path.lanes, *call.callee);
  call_through_pointer(warp, path);
}

void return_from_call(Warp& warp, const Path& path) {
  Frame& frame = *path.frame;
  copy_parameters(frame.parameters, frame.function.results, frame.caller->parameters,
                  frame.caller->function.calls[frame.call->mode].results, path.lanes);
  place(warp, {frame.call + 1, frame.caller, path.lanes, Path::ready, 0, path.last_poll});
  leave(&frame, path.lanes);
}

void exit_lanes(Warp& warp, const Path& path) {
  warp.live &= ~path.lanes;
  for (Frame* frame = path.frame; frame != nullptr; frame = frame->caller) leave(frame, path.lanes);
}

}  // namespace warpcheck::sim
