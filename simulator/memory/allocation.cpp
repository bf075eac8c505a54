#include "memory/allocation.hpp"

#include <cstring>
#include <utility>

#include "report/library_call.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {

std::string_view name_of(MemoryKind kind) {
  constexpr std::string_view names[] = {"pageable", "pinned", "registered", "managed", "device"};
  return names[static_cast<int>(kind)];
}

std::uint8_t* Allocation::defined_bits() {
  if (!all_defined_ && !defined_) defined_ = zeroed_array<std::uint8_t>(size);
  return defined_.get();
}

void Allocation::mark_defined(std::uint64_t offset, std::uint64_t bytes) {
  if (bytes == size) {
    all_defined_ = true;
    defined_.reset();
    undefined_stores.clear();
  } else if (std::uint8_t* const bits = defined_bits()) {
    std::memset(bits + offset, 0xff, bytes);
  }
}

void Allocation::copy_definedness(std::uint64_t offset, std::uint64_t bytes,
                                  const std::uint8_t* from) {
  if (kind != MemoryKind::device) return;
  const bool was_all_defined = std::exchange(all_defined_, false);
  std::uint8_t* const bits = defined_bits();
  if (was_all_defined) std::memset(bits, 0xff, size);
  std::memmove(bits + offset, from, bytes);
}

void Allocation::mark_all_undefined() {
  all_defined_ = kind != MemoryKind::device;
  defined_.reset();
  undefined_stores.clear();
}

std::string Allocation::describe() const {
  const std::string facts =
      text(origin == Origin::constant ? "constant" : name_of(kind), " memory, ",
           count_of(end - begin, "byte"), freed ? ", freed" : "");
  if (!name.empty()) return text(name, " (", facts, ")");
  if (origin == Origin::variable || origin == Origin::constant) {
    return text(demangle(source), " (", facts, ")");
  }
  if (origin == Origin::host_heap) return text("a block from new or malloc (", facts, ")");
  return text("allocation ", serial, " from ", source, " (", facts, ")");
}

protocol::MemoryPlace Allocation::locate(Address address) const {
  const bool is_variable = origin == Origin::variable || origin == Origin::constant;
  protocol::MemoryPlace place{name.empty() && is_variable ? demangle(source) : name,
                              static_cast<std::int64_t>(address - base - begin), describe()};
  const LibraryCall* const call = LibraryCall::current();
  if (const char* const argument = call != nullptr ? call->argument_at(address) : nullptr) {
    place.region += text(", in the argument ", argument);
  }
  return place;
}

}  // namespace warpcheck::sim
