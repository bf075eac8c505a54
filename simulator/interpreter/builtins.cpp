// The functions that device code calls and the driver provides.
#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>

#include "interpreter/diagnosis.hpp"
#include "interpreter/memory_access.hpp"
#include "memory/address_space.hpp"
#include "report/library_call.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

using Arguments = std::span<const std::uint64_t>;

/// One lane's view of memory during a call.
struct Caller {
  Warp& warp;
  const Instruction& instruction;
  unsigned lane;

  /// 0 if the address is stray.
  std::uint64_t read(Address address, unsigned bytes) const {
    std::uint64_t value = 0;
    for (Accesses group(warp, instruction, lane, address, bytes, false); group.next();) {
      std::memcpy(&value, group.data(lane), bytes);
      const std::uint8_t* const defined = group.defined(lane);
      if (group.region.defined != nullptr && std::count(defined, defined + bytes, 0xff) != bytes) {
        const Shadow shadow{1, address, warp.location(instruction), Shadow::memory};
        report_undefined(warp, instruction, lane, shadow, "is printed");
      }
    }
    return value;
  }

  std::string read_string(Address address, std::uint64_t most = UINT64_MAX) const {
    if (address == 0) return "(null)";
    std::string characters;
    while (characters.size() < most) {
      const auto c = static_cast<char>(read(address++, 1));
      if (c == '\0') break;
      characters += c;
    }
    return characters;
  }
};

template <class Value>
std::string formatted(const std::string& conversion, Value value) {
  std::string result(std::max(0, std::snprintf(nullptr, 0, conversion.c_str(), value)), '\0');
  std::snprintf(result.data(), result.size() + 1, conversion.c_str(), value);
  return result;
}

std::uint64_t print(Warp& warp, const Instruction& instruction, unsigned lane,
                    Arguments arguments) {
  const Caller caller{warp, instruction, lane};
  const std::string format = caller.read_string(arguments[0]);
  Address cursor = arguments[1];
  std::uint64_t taken = 0;
  const auto next = [&](unsigned bytes) {
    cursor = (cursor + bytes - 1) / bytes * bytes + bytes;
    ++taken;
    return caller.read(cursor - bytes, bytes);
  };

  std::string output;
  for (std::size_t at = 0; at < format.size(); ++at) {
    const std::size_t end =
        format[at] == '%' ? format.find_first_not_of("-+ #0123456789.*hlzjt", at + 1) : at;
    if (format[at] != '%' || end == std::string::npos) {
      output += format[at];
      continue;
    }
    std::string conversion;
    bool wide = false;
    for (; at < end; ++at) {
      if (format[at] == '*') {
        conversion += std::to_string(static_cast<int>(next(4)));
      } else if (std::strchr("lzjt", format[at]) != nullptr) {
        wide = true;
      } else {
        conversion += format[at];
      }
    }
    const char letter = format[end];
    if (std::strchr("diouxXc", letter) != nullptr) {
      output += wide && letter != 'c' ? formatted(conversion + 'l' + letter, next(8))
                                      : formatted(conversion + letter, static_cast<int>(next(4)));
    } else if (std::strchr("aAeEfFgG", letter) != nullptr) {
      output += formatted(conversion + letter, std::bit_cast<double>(next(8)));
    } else if (letter == 'p') {
      output += formatted(conversion + letter, pointer_to(next(8)));
    } else if (letter == 's') {
      const auto dot = conversion.find('.');
      const std::uint64_t most =
          dot == std::string::npos ? UINT64_MAX : std::strtoull(&conversion[dot + 1], nullptr, 10);
      output += formatted(conversion + letter, caller.read_string(next(8), most).c_str());
    } else {
      output += letter == '%' ? "%" : conversion + letter;
    }
  }
  if (LibraryCall::current() != nullptr) {
    report_at(warp, instruction, lane, Kind::misuse, [&] { return output; });
  } else {
    std::fwrite(output.data(), 1, output.size(), stdout);
  }
  return taken;
}

std::uint64_t fail_assertion(Warp& warp, const Instruction& instruction, unsigned lane,
                             Arguments arguments) {
  const Caller caller{warp, instruction, lane};
  const std::string condition = caller.read_string(arguments[0]);
  const Dim3& block = warp.block->index;
  const auto& thread = warp.launch->thread_indices[warp.index];
  std::fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
               caller.read_string(arguments[1]).c_str(), static_cast<unsigned>(arguments[2]),
               caller.read_string(arguments[3]).c_str(), block[0], block[1], block[2],
               thread[0][lane], thread[1][lane], thread[2][lane], condition.c_str());
  abort_launch(warp, instruction, lane, text("the assertion `", condition, "` failed"),
               Fault::assertion);
}

std::uint64_t allocate(Warp& warp, const Instruction& /*instruction*/, unsigned /*lane*/,
                       Arguments arguments) {
  AddressSpace& space = address_space();
  const std::uint64_t limit = warp.launch->heap_limit;
  if (arguments[0] == 0 || arguments[0] > limit - std::min(limit, space.heap_bytes())) return 0;
  const auto allocation =
      space.allocate(MemoryKind::device, arguments[0], "malloc in a kernel", Origin::device_heap);
  return allocation ? allocation->base : 0;
}

/// To the threads that use the memory, freeing it is like a write of the whole.
void record_free(Warp& warp, const Instruction& instruction, unsigned lane,
                 const Allocation& allocation) {
  for (std::uint64_t offset = 0; offset < allocation.size;) {
    const unsigned bytes = std::bit_floor(std::min<std::uint64_t>(allocation.size - offset, 32));
    Accesses group(warp, instruction, lane, allocation.base + offset, bytes, true);
    if (group.next()) group.emit(Action::store);
    offset += bytes;
  }
}

std::uint64_t release(Warp& warp, const Instruction& instruction, unsigned lane,
                      Arguments arguments) {
  const Address address = arguments[0];
  if (address == 0) return 0;
  const auto allocation = address_space().find(address);
  if (allocation && allocation->freed) {
    report_at(warp, instruction, lane, Kind::use_after_free,
              [&] { return text("second free of ", allocation->describe()); });
  } else if (!allocation || allocation->base != address ||
             allocation->origin != Origin::device_heap) {
    abort_launch(
        warp, instruction, lane,
        text("free of ", describe(locate(warp, address)), ", which malloc did not return"));
  } else {
    record_free(warp, instruction, lane, *allocation);
    Region& region = *warp.launch->global_region(address);
    region.end = 0;
    region.history->clear();
    address_space().free(allocation);
  }
  return 0;
}

}  // namespace

Call::Builtin builtin_named(std::string_view name) {
  if (name == "vprintf") return print;
  if (name == "__assertfail") return fail_assertion;
  if (name == "malloc" || name == "__nv_aligned_device_malloc_impl") return allocate;
  return name == "free" ? release : nullptr;
}

}  // namespace warpcheck::sim
