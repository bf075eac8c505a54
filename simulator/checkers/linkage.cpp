#include "checkers/linkage.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <set>
#include <vector>

#include "report/findings.hpp"
#include "report/settings.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

/// The sections of an ELF file. It has none if it cannot be read.
class ElfFile {
 public:
  explicit ElfFile(const std::string& path) {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    struct stat status{};
    void* const mapped = fstat(file, &status) == 0
                             ? mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                             : MAP_FAILED;
    close(file);
    if (mapped != MAP_FAILED)
      bytes_ = {static_cast<char*>(mapped), static_cast<std::size_t>(status.st_size)};
  }
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;
  ~ElfFile() {
    if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
  }

  std::string_view section(std::string_view name) const {
    const auto header = read<Elf64_Ehdr>(bytes_, 0);
    const auto section_at = [&](unsigned i) {
      return read<Elf64_Shdr>(bytes_, header.e_shoff + i * sizeof(Elf64_Shdr));
    };
    const std::string_view names = contents(section_at(header.e_shstrndx));
    for (unsigned i = 0; i < header.e_shnum; ++i) {
      if (string_at(names, section_at(i).sh_name) == name) return contents(section_at(i));
    }
    return {};
  }

  bool imports(std::string_view symbol) const {
    const std::string_view symbols = section(".dynsym");
    const std::string_view names = section(".dynstr");
    for (std::size_t at = 0; at < symbols.size(); at += sizeof(Elf64_Sym)) {
      const auto entry = read<Elf64_Sym>(symbols, at);
      if (entry.st_shndx == SHN_UNDEF && string_at(names, entry.st_name) == symbol) return true;
    }
    return false;
  }

 private:
  template <class T>
  static T read(std::string_view bytes, std::uint64_t offset) {
    T value{};
    if (offset < bytes.size() && sizeof value <= bytes.size() - offset) {
      std::memcpy(&value, bytes.data() + offset, sizeof value);
    }
    return value;
  }
  static std::string_view string_at(std::string_view table, std::uint64_t offset) {
    table.remove_prefix(std::min<std::uint64_t>(offset, table.size()));
    return table.substr(0, table.find('\0'));
  }
  std::string_view contents(const Elf64_Shdr& header) const {
    return bytes_.substr(std::min<std::uint64_t>(header.sh_offset, bytes_.size()), header.sh_size);
  }

  std::string_view bytes_;
};

/// The program itself is the empty path.
std::vector<std::string> other_loaded_objects() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(object->dlpi_name);
        return 0;
      },
      &paths);
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(check_linkage), &own);
  std::erase(paths, own.dli_fname);
  return paths;
}

/// These have a runtime of their own inside. They do nothing with it until a handle is made.
bool is_nvidia_library(std::string_view file) {
  constexpr std::string_view prefixes[] = {
      "libcublas",    "libcusparse", "libcusolver", "libcufft",    "libcurand", "libcudnn",
      "libcupti",     "libcuda.",    "libcudss",    "libcutensor", "libnccl",   "libnpp",
      "libnvJitLink", "libnvrtc",    "libnvidia",   "libnvjpeg",   "libnvblas", "libcufile"};
  return std::ranges::any_of(prefixes, [&](auto prefix) { return file.starts_with(prefix); });
}

void check_object(const std::string& path) {
  const std::string_view file = std::string_view(path).substr(path.rfind('/') + 1);
  const std::string name = path.empty() ? program_invocation_name : path;
  if (is_nvidia_library(file)) return;
  if (file.starts_with("libcudart.so")) {
    if (path == settings().real_runtime) return;
    cannot_run(text("the program loads ", path, ", but this simulator stands in for ",
                    WARPCHECK_RUNTIME_SONAME, "; build warpcheck with the program's CUDA toolkit"));
  }
  const ElfFile elf(path.empty() ? "/proc/self/exe" : path);
  // The static runtime finds the driver with dlvsym. A fat binary that nothing registers does not
  // tell by itself, as nvcc gives one to a program with no kernel too.
  const bool registers_inside =
      !elf.section(".nvFatBinSegment").empty() && !elf.imports("__cudaRegisterFatBinary");
  const bool holds_runtime =
      elf.imports("dlvsym") &&
      (registers_inside ||
       elf.section(".strtab").find("libcudart_static_") != std::string_view::npos);
  if (holds_runtime) {
    cannot_run(text(name,
                    " is linked with the static CUDA runtime, which cannot be replaced; link "
                    "it with `nvcc -cudart shared` (in CMake, CUDA_RUNTIME_LIBRARY Shared)"));
  }
}

}  // namespace

void check_linkage() {
  static auto* const checked = new std::set<std::string>;
  for (const std::string& path : other_loaded_objects()) {
    if (checked->insert(path).second) check_object(path);
  }
}

void* find_in_nvidia_libraries(const char* symbol) {
  for (const std::string& path : other_loaded_objects()) {
    if (!is_nvidia_library(std::string_view(path).substr(path.rfind('/') + 1))) continue;
    void* const object = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (void* const found = object != nullptr ? dlsym(object, symbol) : nullptr) return found;
  }
  return nullptr;
}

}  // namespace warpcheck::sim
