#include "interpreter/diagnosis.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "interpreter/windows.hpp"
#include "memory/address_space.hpp"
#include "report/library_call.hpp"
#include "report/settings.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

using protocol::DeviceSite;

protocol::Coordinates coordinates(std::uint64_t number, const Dim3& extent) {
  return {static_cast<std::uint32_t>(number % extent[0]),
          static_cast<std::uint32_t>(number / extent[0] % extent[1]),
          static_cast<std::uint32_t>(number / extent[0] / extent[1])};
}

DeviceSite site_of(const Launch& launch, std::uint32_t location, std::uint64_t block,
                   unsigned thread, std::string action = {}) {
  return {std::move(action), launch.kernel.stack(location), coordinates(block, launch.shape.grid),
          coordinates(thread, launch.shape.block)};
}

/// The name of a static array is that of its function, then its own.
std::string shared_name(std::string_view symbol) {
  const std::string name = demangle(symbol);
  const auto scope = name.rfind("::");
  return scope == std::string::npos ? name : name.substr(scope + 2);
}

MemoryPlace locate_shared(const Launch& launch, Address address) {
  const std::uint64_t region = region_of(address);
  const auto& arrays = launch.kernel.shared_arrays();
  if (region == 0 || region >= arrays.size()) {
    return {.region = text("shared address ", hex(address), ", which is in no shared array")};
  }
  const bool dynamic = region == Kernel::dynamic_region;
  const auto bytes = dynamic ? launch.shape.dynamic_shared_bytes : arrays[region].bytes;
  const std::string name = shared_name(arrays[region].name);
  return {name, static_cast<std::int64_t>(address - arrays[region].base),
          text(dynamic ? "dynamic shared memory " : "shared array ", name, " (",
               count_of(bytes, "byte"), ")")};
}

MemoryPlace locate_local(const Warp& warp, Address address) {
  const auto place = find_local(warp.frame, address);
  if (!place) return {.region = "local memory that belongs to no running function"};
  const auto [start, bytes] = place->variable;
  const bool is_whole = bytes == place->frame->function.variable_bytes;
  return {.offset = static_cast<std::int64_t>(address - place->base - start),
          .region = text(place->is_parameter ? "the call parameters"
                         : is_whole          ? "the local memory"
                                             : "a local variable",
                         " of ", demangle(place->frame->function.name), " (",
                         count_of(bytes, "byte"), ")")};
}

bool is_mapped_on_host(Address address) {
  const Address page = address & -static_cast<Address>(sysconf(_SC_PAGESIZE));
  return !address_space().is_device_address(address) && msync(pointer_to(page), 1, MS_ASYNC) == 0;
}

/// The allocation that a global address belongs to, or has run off.
const Allocation* allocation_meant(const Launch& launch, Address address) {
  const AddressSpace& space = address_space();
  if (const auto holder = space.find(address)) return holder.get();
  if (const Allocation* const array = space.find_named_pageable(address)) return array;
  if (const auto near = space.find_near(address)) return near.get();
  // Registered memory has no margin. Its pageable neighbours have names only in a case.
  const Allocation* const used = launch.used_allocation_near(address);
  if (used == nullptr || settings().runs_cases) return used;
  constexpr std::uint64_t one_element = 16;
  const bool adjoins = address - used->base + one_element < used->size + 2 * one_element;
  return adjoins ? used : nullptr;
}

Symptom describe_access(const Warp& warp, const StrayAccess& access, std::string_view why) {
  const MemoryPlace place = locate(warp, access.address);
  return {
      text(access.bytes, "-byte ", access.writes ? "write" : "read", " at ", describe(place), why),
      place};
}

/// The kernel runs on, and the error comes at the next synchronization, as it would on hardware.
void set_fault(Warp& warp, Fault fault) {
  if (!settings().runs_cases && warp.launch->fault == Fault::none) warp.launch->fault = fault;
}

std::string describe_hazard(Hazard hazard, const std::string& place) {
  switch (hazard) {
    case Hazard::unordered:
      return "nothing orders two accesses to " + place;
    case Hazard::same_value:
      return "nothing orders two writes of the same value to " + place;
    case Hazard::stale_cache:
      return text(
          "the kernel writes ", place,
          " and then reads it through the read-only cache, "
          "which may hold the old value; that is what __ldg and const __restrict__ ask for");
    case Hazard::hand_off:
      return text("a flag hands ", place,
                  " over to another thread, but may get there first: no "
                  "fence of enough scope stands between the write and the flag");
    case Hazard::late_write:
      return text("a thread reads ", place,
                  " on the word of a flag, but the write comes after that flag, "
                  "or no barrier stands between the writer and the thread that sets the flag");
    case Hazard::no_wait:
      return text("a flag hands ", place,
                  " over, but a thread reads it without having waited for that flag");
    case Hazard::lost_update:
      return text("an update of ", place,
                  " can be lost: a load and a store are no atomic operation, "
                  "and nothing orders them with another thread's update");
    default:
      return text("threads pass a value through ", place,
                  " with no barrier between; volatile orders "
                  "nothing, and the lanes of a warp do not run in step without __syncwarp");
  }
}

void report_conflict(const Launch& launch, const Conflict& conflict) {
  const auto& [hazard, address, earlier, later] = conflict;
  const std::uint32_t here = later.access.location;
  const std::uint32_t there = earlier.access.location;
  const bool same_value = hazard == Hazard::same_value;
  if (!is_new(Kind::data_race,
              {launch.kernel.id(), std::min(here, there), std::max(here, there), same_value})) {
    return;
  }
  const std::uint32_t threads = launch.thread_indices.size() * warp_size;
  const auto site = [&](const Conflict::Side& side) {
    constexpr std::string_view manner[] = {"", " (atomic within its block)",
                                           " (atomic or volatile)"};
    const ShadowCell& access = side.access;
    return site_of(launch, access.location, access.thread / threads, access.thread % threads,
                   text(side.writes ? "write" : "read", manner[static_cast<int>(access.scope)]));
  };
  const MemoryPlace place = window_of(address) == shared_window
                                ? locate_shared(launch, address - shared_window)
                                : allocation_meant(launch, address)->locate(address);
  const Finding finding{.kind = Kind::data_race,
                        .what = describe_hazard(hazard, describe(place)),
                        .memory = place,
                        .kernel = launch.kernel.name(),
                        .sites = {site(earlier), site(later)},
                        .blamed = 1};
  same_value && !settings().strict ? send_warning(finding) : send_finding(finding);
}

std::string describe_wait(const Path& path) {
  if (path.state == Path::at_barrier) return "waiting at a barrier";
  if (path.state != Path::at_collective) return "running";
  return text("waiting in ", path.pc->mnemonic(), " for the lanes ", hex(path.members));
}

}  // namespace

Finding finding_at(const Warp& warp, const Instruction& instruction, unsigned lane, Kind kind,
                   Symptom symptom) {
  Finding finding{
      kind,
      std::move(symptom.what),
      std::move(symptom.memory),
      warp.kernel().name(),
      {site_of(*warp.launch, warp.location(instruction), warp.block->number, warp.thread(lane))}};
  // It may be sent long after the call.
  if (const LibraryCall* const call = LibraryCall::current()) call->claim(finding);
  return finding;
}

void abort_launch(const Warp& warp, const Instruction& instruction, unsigned lane,
                  const std::string& what, Fault fault) {
  report_at(warp, instruction, lane, Kind::cuda_error, [&] { return what; });
  throw Launch::Abort{fault};
}

MemoryPlace locate(const Warp& warp, Address address) {
  const Address window = window_of(address);
  if (window == shared_window) return locate_shared(*warp.launch, address - window);
  if (window == local_window) return locate_local(warp, address - window);
  if (window == parameter_window) {
    return {.offset = static_cast<std::int64_t>(address - window),
            .region = text("the kernel's parameters (",
                           count_of(warp.launch->parameters.size(), "byte"), ")")};
  }
  if (const Allocation* const meant = allocation_meant(*warp.launch, address))
    return meant->locate(address);
  if (is_mapped_on_host(address)) return {.region = text("pageable memory at ", hex(address))};
  return {.region = text(hex(address),
                         address < 65536 ? ", through a null pointer" : ", in no allocation")};
}

void report_stray(Warp& warp, const Instruction& instruction, const StrayAccess& access) {
  // Finding out which kind it is costs too much to do for each of a million lanes.
  if (!is_new("stray", {warp.kernel().id(), address_of(&instruction), access.address >> 12}))
    return;
  Kind found = Kind::out_of_bounds;
  if (const Address window = window_of(access.address); window == 0 || window > parameter_window) {
    const Allocation* const meant = allocation_meant(*warp.launch, access.address);
    if (meant != nullptr && meant->freed) found = Kind::use_after_free;
    if (meant != nullptr ? meant->kind == MemoryKind::pageable
                         : is_mapped_on_host(access.address)) {
      found = Kind::memory_kind;
    }
    if (meant == nullptr || found == Kind::memory_kind) set_fault(warp, Fault::illegal_address);
  }
  report_at(warp, instruction, access.lane, found, [&] {
    return describe_access(warp, access,
                           found == Kind::memory_kind
                               ? "; a kernel needs device, managed, pinned or registered memory"
                               : "");
  });
}

void report_misaligned(Warp& warp, const Instruction& instruction, const StrayAccess& access) {
  set_fault(warp, Fault::misaligned);
  report_at(warp, instruction, access.lane, Kind::misaligned, [&] {
    return describe_access(warp, access,
                           text(": the address is ", access.address % access.bytes,
                                " past a multiple of ", access.bytes));
  });
}

void report_conflicts(Launch& launch) {
  for (const Conflict& conflict : launch.checkers.conflicts) report_conflict(launch, conflict);
  launch.checkers.conflicts.clear();
}

void report_split_barrier(Warp& warp, const Path& one, const Path& other) {
  warp.frame = other.frame;
  const std::uint32_t elsewhere = warp.location(*other.pc);
  warp.frame = one.frame;
  report_at(warp, *one.pc, first_lane(one.lanes), Kind::bad_sync, [&] {
    return text("the lanes of a warp are at different barriers: ", hex(one.lanes), " here, and ",
                hex(other.lanes), " at ", warp.kernel().location(elsewhere).describe());
  });
}

void report_stall(const Launch& launch, std::span<Block* const> blocks, Kind kind,
                  const std::string& why) {
  constexpr std::size_t most_groups = 6;
  // Threads that still run come first: the others most likely wait for them.
  std::map<std::pair<std::string, std::uint32_t>, DeviceSite> groups;
  for (Block* const block : blocks) {
    for (Warp& warp : block->warps) {
      for (const Path& path : warp.paths) {
        if (path.frame == nullptr) continue;
        warp.frame = path.frame;
        const std::pair state(describe_wait(path), warp.location(*path.pc));
        DeviceSite& group = groups[state];
        if (group.threads == 0) {
          group = site_of(launch, state.second, block->number, warp.thread(first_lane(path.lanes)),
                          state.first);
        }
        group.threads += std::popcount(path.lanes);
      }
    }
  }
  Finding finding{.kind = kind, .what = why, .kernel = launch.kernel.name()};
  for (const auto& [state, group] : groups) {
    if (finding.sites.size() < most_groups) finding.sites.push_back(group);
  }
  send_finding(finding);
}

void note_nan(const Warp& warp, const Instruction& instruction, unsigned lane) {
  if (!settings().runs_cases || !is_new("first NaN", {})) return;
  send_record(protocol::FirstNan{finding_at(warp, instruction, lane, Kind::non_finite,
                                            text(instruction.mnemonic(), " made the first NaN"))});
}

}  // namespace warpcheck::sim
