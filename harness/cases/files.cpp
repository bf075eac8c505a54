#include "cases/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cctype>
#include <cstring>
#include <fstream>
#include <random>
#include <sstream>

#include "formats/input_error.hpp"

namespace warpcheck {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void cannot_write(const fs::path& file, int error) {
  throw InputError(fmt::format("cannot write {}: {}", file.string(), std::strerror(error)));
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) cannot_write(folder, error.value());
}

/// Empty if the stream did not open.
std::string contents(const std::ifstream& stream) {
  std::ostringstream text;
  text << stream.rdbuf();
  return text.str();
}

}  // namespace

std::string unique_word() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

void write_atomically(const fs::path& file, const std::string& text) {
  make_folder(file.parent_path());
  const std::string draft = fmt::format("{}.{}.part", file.string(), unique_word());
  std::ofstream stream(draft, std::ios::binary);
  stream << text;
  stream.close();
  if (stream && ::rename(draft.c_str(), file.c_str()) == 0) return;
  const int error = errno;
  ::unlink(draft.c_str());
  cannot_write(file, error);
}

std::pair<fs::path, bool> save_numbered(const fs::path& folder, const std::string& stem,
                                        const std::string& text) {
  make_folder(folder);
  for (int number = 1;; ++number) {
    const fs::path file = folder / fmt::format("{}-{}.json", stem, number);
    // Claims the name, as other runs may share the folder.
    const int claim = ::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (claim >= 0) {
      ::close(claim);
      try {
        write_atomically(file, text);
      } catch (const InputError&) {
        ::unlink(file.c_str());
        throw;
      }
      return {file, true};
    }
    if (errno != EEXIST) cannot_write(file, errno);
    if (file_holds(file, text)) return {file, false};
  }
}

std::string text_of(const fs::path& file) {
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) {
    const char* const cause = errno == ENOENT ? "there is no such file" : std::strerror(errno);
    throw InputError(fmt::format("{}: {}", file.string(), cause));
  }
  if (fs::is_directory(file)) throw InputError(file.string() + ": is a folder");
  return contents(stream);
}

bool file_holds(const fs::path& file, const std::string& text) {
  std::error_code error;
  return fs::file_size(file, error) == text.size() &&
         contents(std::ifstream(file, std::ios::binary)) == text;
}

std::string file_stem(const std::string& name) {
  constexpr std::size_t longest = 100;
  std::string stem = name.substr(0, longest);
  for (char& c : stem) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 && (c != '-' || &c == stem.data()))
      c = '_';
  }
  return stem;
}

}  // namespace warpcheck
