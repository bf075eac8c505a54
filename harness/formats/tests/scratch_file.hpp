#pragma once

#include <unistd.h>
#include <zlib.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>

namespace warpcheck::formats {

inline const std::string general_banner = "%%MatrixMarket matrix coordinate real general\n";

/// A temporary file with the given bytes. A test has one at a time.
class ScratchFile {
 public:
  explicit ScratchFile(std::string_view bytes = {}, const std::string& suffix = ".mtx")
      : path_(std::filesystem::temp_directory_path() /
              ("warpcheck-" + std::to_string(getpid()) + suffix)) {
    std::ofstream(path_, std::ios::binary) << bytes;
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { std::filesystem::remove(path_); }

  const std::filesystem::path& path() const { return path_; }

  std::string bytes() const {
    std::ifstream in(path_, std::ios::binary);
    return {std::istreambuf_iterator<char>(in), {}};
  }

 private:
  std::filesystem::path path_;
};

inline std::string gzipped(std::string_view text) {
  const ScratchFile file;
  gzFile out = gzopen(file.path().c_str(), "wb");
  gzwrite(out, text.data(), text.size());
  gzclose(out);
  return file.bytes();
}

}  // namespace warpcheck::formats
