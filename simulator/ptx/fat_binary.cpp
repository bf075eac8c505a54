#include "ptx/fat_binary.hpp"

#include <lz4.h>
#include <zstd.h>

#include <cstdint>
#include <cstring>

#include "ptx/error.hpp"

namespace warpcheck::ptx {
namespace {

constexpr std::uint32_t wrapper_magic = 0x466243b1;
constexpr std::uint32_t header_magic = 0xba55ed50;
constexpr std::size_t header_bytes = 16;
constexpr std::size_t least_entry_header_bytes = 64;
constexpr std::uint16_t ptx_kind = 1;
constexpr std::uint64_t lz4_flag = 0x2000;
constexpr std::uint64_t zstd_flag = 0x8000;
constexpr std::uint64_t most_ptx_bytes = std::uint64_t{1} << 30;
constexpr std::uint32_t card_architecture = 90;

struct Wrapper {
  std::uint32_t magic;
  std::uint32_t version;
  const char* fat_binary;
  const char* const* linked_files;
};

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw Error("the fat binary is cut short");
  }
  return bytes.substr(offset, size);
}

template <class T>
T field(std::string_view bytes, std::size_t offset) {
  T value;
  slice(bytes, offset, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

std::uint64_t entries_size(std::string_view fat_binary) {
  if (field<std::uint32_t>(fat_binary, 0) != header_magic) {
    throw Error("the fat binary does not start with its magic number");
  }
  return field<std::uint64_t>(fat_binary, 8);
}

std::string_view whole(const char* fat_binary) {
  return {fat_binary, header_bytes + entries_size({fat_binary, header_bytes})};
}

struct Entry {
  std::string_view header;
  std::string_view payload;

  std::uint32_t architecture() const { return field<std::uint32_t>(header, 28); }
};

bool is_better(std::uint32_t architecture, std::uint32_t than) {
  if (than > card_architecture) return architecture < than;
  return architecture > than && architecture <= card_architecture;
}

std::string decompress(const Entry& entry) {
  const auto flags = field<std::uint64_t>(entry.header, 40);
  if ((flags & (lz4_flag | zstd_flag)) == 0) return std::string(entry.payload);

  const auto packed = slice(entry.payload, 0, field<std::uint32_t>(entry.header, 16));
  const auto size = field<std::uint64_t>(entry.header, 56);
  // No PTX packs this well, and believing a damaged size would cost gigabytes.
  if (size > most_ptx_bytes || packed.size() > most_ptx_bytes || size / 4096 > packed.size()) {
    throw Error("the fat binary claims " + std::to_string(size) + " bytes of PTX");
  }
  std::string text(size, '\0');
  const std::size_t unpacked =
      (flags & zstd_flag) != 0 ? ZSTD_decompress(text.data(), size, packed.data(), packed.size())
                               : static_cast<std::size_t>(LZ4_decompress_safe(
                                     packed.data(), text.data(), static_cast<int>(packed.size()),
                                     static_cast<int>(size)));
  if (unpacked != size) throw Error("the compressed PTX in the fat binary is damaged");
  return text;
}

}  // namespace

std::vector<std::string_view> registered_fat_binaries(const void* wrapper) {
  const auto& registered = *static_cast<const Wrapper*>(wrapper);
  if (registered.magic != wrapper_magic) throw Error("the registered code is no fat binary");
  if (registered.version != 2) return {whole(registered.fat_binary)};
  std::vector<std::string_view> files;
  for (const auto* file = registered.linked_files; *file != nullptr; ++file) {
    files.push_back(whole(*file));
  }
  return files;
}

std::optional<std::string> loaded_ptx(const char* code) {
  const std::string_view text = code;
  if (text.starts_with("\177ELF")) return std::nullopt;
  const bool is_packed = text.size() >= 4 && field<std::uint32_t>(text, 0) == header_magic;
  return is_packed ? extract_ptx(whole(code)) : std::string(text);
}

std::optional<std::string> extract_ptx(std::string_view fat_binary) {
  std::optional<Entry> best;
  for (auto rest = slice(fat_binary, header_bytes, entries_size(fat_binary)); !rest.empty();) {
    const auto header = slice(rest, 0, field<std::uint32_t>(rest, 4));
    if (header.size() < least_entry_header_bytes) {
      throw Error("an entry of the fat binary has too short a header");
    }
    const Entry entry{header, slice(rest, header.size(), field<std::uint64_t>(header, 8))};
    if (field<std::uint16_t>(header, 0) == ptx_kind &&
        (!best || is_better(entry.architecture(), best->architecture()))) {
      best = entry;
    }
    rest.remove_prefix(header.size() + entry.payload.size());
  }
  if (!best) return std::nullopt;
  std::string text = decompress(*best);
  text.resize(std::strlen(text.c_str()));
  return text;
}

}  // namespace warpcheck::ptx
