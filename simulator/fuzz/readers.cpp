// libFuzzer's entry to the readers of fat binaries and PTX. Any input must be read, or be refused
// with an error that says something.
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "ptx/error.hpp"
#include "ptx/fat_binary.hpp"
#include "ptx/syntax.hpp"

namespace {

namespace ptx = warpcheck::ptx;

template <class Read>
void attempt(Read read) {
  try {
    read();
  } catch (const ptx::Error& error) {
    if (std::strlen(error.what()) == 0) std::abort();
  }
}

void read_ptx(std::string_view text) {
  const ptx::Unit unit = ptx::parse_unit(text);
  for (const ptx::Variable& variable : unit.variables) {
    // The loader relies on these.
    if (variable.initial.size() > variable.bytes) std::abort();
    for (const ptx::Relocation& relocation : variable.relocations) {
      if (relocation.offset + relocation.bytes > variable.bytes) std::abort();
    }
  }
  for (const ptx::Function& function : unit.functions) attempt([&] { ptx::parse_body(function); });
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  attempt([&] { read_ptx(input); });
  attempt([&] { read_ptx(ptx::extract_ptx(input, 90).value_or("")); });
  return 0;
}
