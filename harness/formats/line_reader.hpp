#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct gzFile_s;

namespace warpcheck::formats {

/// The lines of a text file, plain or gzipped, ending in LF, CRLF or CR. A byte-order mark is
/// dropped; after a UTF-16 one, whatever is not ASCII reads as '?'. Throws InputError.
class LineReader {
 public:
  static constexpr std::size_t longest_line = std::size_t{16} << 20;

  explicit LineReader(const std::filesystem::path& file);

  /// The next line without its end, valid until the next call.
  std::optional<std::string_view> next();

  /// The number of the line last returned, counting from 1.
  std::int64_t line() const { return line_; }

  [[noreturn]] void fail(std::string_view cause) const { fail_at(line_, cause); }
  [[noreturn]] void fail_at(std::int64_t line, std::string_view cause) const;

 private:
  struct Close {
    void operator()(gzFile_s* file) const;
  };

  /// Appends to buffer_. False at the end of the file.
  bool fill();
  void narrow_from(std::size_t first);

  std::string name_;
  std::unique_ptr<gzFile_s, Close> file_;
  std::string buffer_;
  std::size_t start_ = 0;  ///< Of the next line in buffer_.
  std::int64_t line_ = 0;
  bool after_cr_ = false;
  std::optional<std::size_t> utf16_low_byte_;
};

}  // namespace warpcheck::formats
