#include "checkers/transfers.hpp"

#include <unistd.h>

#include <cerrno>
#include <set>

#include "checkers/host_heap.hpp"
#include "memory/address_space.hpp"
#include "report/findings.hpp"
#include "report/host_caller.hpp"
#include "report/library_call.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

/// Repeats are those with the same call, argument and name, and about the same size.
template <class What>
void report(Kind found, std::string_view call, std::string_view argument,
            const Allocation* allocation, Address address, What what) {
  const std::uint64_t which = allocation == nullptr      ? 0
                              : allocation->name.empty() ? allocation->size
                                                         : hash_of(allocation->name);
  if (!is_new(found, {hash_of(call), hash_of(argument), which})) return;
  send_finding(
      {.kind = found,
       .what = what(),
       .memory = allocation != nullptr ? std::optional(allocation->locate(address)) : std::nullopt,
       .host = host_caller()});
}

/// The system says whether it could read a name there, and reads no more than the page.
bool is_readable(Address address) {
  const auto* const page = static_cast<const char*>(pointer_to(address / page_bytes * page_bytes));
  return page != nullptr && (access(page, F_OK) == 0 || errno != EFAULT);
}

bool is_unfreed(const Allocation& allocation) {
  return !allocation.freed && allocation.serial != 0 && allocation.kind != MemoryKind::registered;
}

}  // namespace

bool check_transfer(std::string_view call, std::string_view direction, const TransferEnd& end,
                    KindQuery query) {
  const AddressSpace& space = address_space();
  auto holder = space.find(end.first);
  MemoryKind actual = MemoryKind::pageable;
  if (query != nullptr && (!holder || holder->freed)) actual = query(end.first);
  const Allocation* allocation = nullptr;
  std::optional<Allocation> heap_block;
  if (actual == MemoryKind::pageable) {
    // A real card gives the addresses of freed memory back, and the host may be given them next.
    const bool is_hosts = query != nullptr && (!holder || holder->freed) && is_readable(end.first);
    if (is_hosts) holder = nullptr;
    if (!holder) allocation = space.find_named_pageable(end.first);
    if (!holder && allocation == nullptr && !is_hosts) holder = space.find_near(end.first);
    if (holder) allocation = holder.get();
    if (allocation == nullptr) heap_block = find_heap_block(end.first);
    if (heap_block) allocation = &*heap_block;
    if (allocation != nullptr) actual = allocation->kind;
  }

  const auto tell = [&](Kind found, auto rest) {
    report(found, call, end.argument, allocation, end.first, [&] {
      const std::string where = allocation != nullptr ? describe(allocation->locate(end.first))
                                : end.first == 0      ? "a null pointer"
                                : space.is_device_address(end.first)
                                    ? text(hex(end.first), ", in no allocation")
                                    : text(name_of(actual), " memory at ", hex(end.first));
      if (LibraryCall::current() != nullptr) {
        return text(end.argument, " needs ", count_of(end.bytes, "byte"), ", and is ", where,
                    rest());
      }
      return text(call, " of ", count_of(end.bytes, "byte"), ": ", end.argument, " is ", where,
                  rest());
    });
  };
  const auto nothing = [] { return ""; };
  if (allocation == nullptr && (end.first == 0 || space.is_device_address(end.first))) {
    tell(Kind::out_of_bounds, nothing);
    return false;
  }
  if (allocation != nullptr && allocation->freed) {
    tell(Kind::use_after_free, nothing);
    return false;
  }

  const bool refused = end.label == Label::device && actual == MemoryKind::pageable;
  if (refused || (end.label == Label::host && actual == MemoryKind::device)) {
    tell(Kind::memory_kind, [&] {
      return text(", but ", direction.empty() ? call : direction, " labels it ",
                  refused ? "device" : "host", " memory");
    });
  }
  if (allocation == nullptr || allocation->in_bounds(end.first, end.bytes)) return !refused;
  tell(Kind::out_of_bounds, [&] {
    const auto offset = static_cast<std::int64_t>(end.first - allocation->base - allocation->begin);
    if (offset < 0) return text(", which is before its start");
    return text(", so the call runs ",
                count_of(offset + end.bytes - (allocation->end - allocation->begin), "byte"),
                " past its end");
  });
  const bool within_allocation = allocation->contains(end.first) &&
                                 end.bytes <= allocation->size - (end.first - allocation->base);
  return !refused && (within_allocation || actual == MemoryKind::pageable);
}

bool check_free(std::string_view call, Address address, MemoryKind kind, MemoryKind or_kind) {
  const auto allocation = address_space().find(address);
  const auto refuse = [&](Kind found, std::string_view why) {
    report(found, call, "", allocation.get(), address, [&] {
      return text(call, " is given ",
                  allocation ? describe(allocation->locate(address))
                             : text(hex(address), ", which is in no allocation of the runtime's"),
                  why);
    });
    return false;
  };
  if (!allocation) {
    return refuse(
        address_space().is_device_address(address) ? Kind::use_after_free : Kind::memory_kind, "");
  }
  if (allocation->freed) return refuse(Kind::use_after_free, ", and so frees it twice");
  if ((allocation->kind != kind && allocation->kind != or_kind) ||
      allocation->origin != Origin::runtime_call) {
    return refuse(Kind::memory_kind, ", which it cannot free");
  }
  if (allocation->base == address) return true;
  const bool is_named_start = allocation->base + allocation->begin == address;
  return refuse(Kind::cuda_error,
                is_named_start ? ", which is its caller's to release" : ", which is not its start");
}

void report_leaks(std::string_view when) {
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
  std::string first_few;
  for (const auto& [base, allocation] : address_space().allocations()) {
    if (!is_unfreed(*allocation)) continue;
    bytes += allocation->size;
    if (++count <= 5) first_few += "\n  " + allocation->describe();
  }
  if (count == 0) return;
  send_warning({.kind = Kind::leak,
                .what = text(when, " without freeing ", count_of(bytes, "byte"), " in ",
                             count_of(count, "allocation"), first_few)});
}

void report_leaks_of_cases() {
  constexpr std::size_t cases_that_show_a_leak = 8;
  static bool has_warned = false;
  if (has_warned || address_space().live_count() < cases_that_show_a_leak) return;
  std::set<std::uint64_t> cases;
  for (const auto& [base, allocation] : address_space().allocations()) {
    if (is_unfreed(*allocation)) cases.insert(allocation->case_number);
  }
  has_warned = cases.size() >= cases_that_show_a_leak;
  if (has_warned) report_leaks(text(cases.size(), " cases have ended"));
}

}  // namespace warpcheck::sim
