#include "ptx/fat_binary.hpp"

#include <lz4.h>
#include <zstd.h>

#include <algorithm>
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

std::vector<Entry> ptx_entries(std::string_view fat_binary) {
  std::vector<Entry> entries;
  for (auto rest = slice(fat_binary, header_bytes, entries_size(fat_binary)); !rest.empty();) {
    const auto header = slice(rest, 0, field<std::uint32_t>(rest, 4));
    if (header.size() < least_entry_header_bytes) {
      throw Error("an entry of the fat binary has too short a header");
    }
    const Entry entry{header, slice(rest, header.size(), field<std::uint64_t>(header, 8))};
    if (field<std::uint16_t>(header, 0) == ptx_kind) entries.push_back(entry);
    rest.remove_prefix(header.size() + entry.payload.size());
  }
  std::ranges::stable_sort(entries, {}, &Entry::architecture);
  return entries;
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

/// The header holds the options that nvcc was given for ptxas. Empty if they set no limit.
std::string_view register_limit(const Entry& entry) {
  constexpr std::string_view digits = "0123456789";
  std::string_view rest = entry.header;
  rest.remove_prefix(
      std::min(rest.find_first_of(digits, rest.rfind("-maxrregcount")), rest.size()));
  return rest.substr(0, rest.find_first_not_of(digits));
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

std::optional<std::string> loaded_ptx(const char* code, unsigned target) {
  const std::string_view text = code;
  if (text.starts_with("\177ELF")) return std::nullopt;
  const bool is_packed = text.size() >= 4 && field<std::uint32_t>(text, 0) == header_magic;
  return is_packed ? extract_ptx(whole(code), target) : std::string(text);
}

std::optional<std::string> extract_ptx(std::string_view fat_binary, unsigned target) {
  const std::vector<Entry> entries = ptx_entries(fat_binary);
  if (entries.empty()) return std::nullopt;
  const auto too_new = std::ranges::upper_bound(entries, target, {}, &Entry::architecture);
  const Entry& entry = too_new == entries.begin() ? *too_new : *std::prev(too_new);
  std::string text = decompress(entry);
  text.resize(std::strlen(text.c_str()));
  if (const auto limit = register_limit(entry); !limit.empty())
    text.append(register_limit_comment).append(limit);
  return text;
}

std::vector<unsigned> ptx_targets(std::string_view fat_binary) {
  std::vector<unsigned> targets;
  for (const Entry& entry : ptx_entries(fat_binary)) targets.push_back(entry.architecture());
  return targets;
}

}  // namespace warpcheck::ptx
