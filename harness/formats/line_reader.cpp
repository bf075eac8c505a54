#include "formats/line_reader.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "formats/foreign_formats.hpp"
#include "formats/input_error.hpp"

namespace warpcheck::formats {
namespace {

/// Several times faster than find_first_of, but std::strcspn also stops at each NUL.
std::size_t length_to_line_end(const std::string& text, std::size_t first) {
  std::size_t end = first;
  while ((end += std::strcspn(&text[end], "\r\n")) < text.size() && text[end] == '\0') ++end;
  return end - first;
}

}  // namespace

void LineReader::Close::operator()(gzFile_s* file) const { gzclose(file); }

LineReader::LineReader(const std::filesystem::path& file)
    : name_(file.string()), file_(gzopen(file.c_str(), "rbe")) {
  if (!file_) throw InputError(fmt::format("{}: cannot open: {}", name_, std::strerror(errno)));
  fill();
  if (const auto advice = advice_on_foreign_format(buffer_)) fail(*advice);
  if (buffer_.starts_with("\xEF\xBB\xBF")) {
    start_ = 3;
  } else if (buffer_.starts_with("\xFF\xFE") || buffer_.starts_with("\xFE\xFF")) {
    utf16_low_byte_ = buffer_.starts_with('\xFF') ? 0 : 1;
    narrow_from(0);
    start_ = 1;
  }
}

std::optional<std::string_view> LineReader::next() {
  if (after_cr_ && (start_ < buffer_.size() || fill()) && buffer_[start_] == '\n') ++start_;
  std::size_t length = 0;
  do {
    length += length_to_line_end(buffer_, start_ + length);
    if (length > longest_line) {
      fail_at(line_ + 1,
              fmt::format("the line is longer than the limit of {} bytes", longest_line));
    }
  } while (start_ + length == buffer_.size() && fill());

  if (start_ == buffer_.size()) return std::nullopt;
  const std::string_view text = std::string_view(buffer_).substr(start_, length);
  after_cr_ = buffer_[start_ + length] == '\r';
  start_ = std::min(start_ + length + 1, buffer_.size());
  ++line_;
  return text;
}

void LineReader::fail_at(std::int64_t line, std::string_view cause) const {
  throw InputError(fmt::format("{}:{}: {}", name_, std::max<std::int64_t>(line, 1), cause));
}

bool LineReader::fill() {
  constexpr unsigned chunk = 1U << 16;
  buffer_.erase(0, start_);
  start_ = 0;
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + chunk);
  const int count = gzread(file_.get(), &buffer_[kept], chunk);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) {
    throw InputError(fmt::format("{}: cannot read: {}", name_, std::strerror(errno)));
  }
  if (status == Z_BUF_ERROR) fail("the file is truncated: its gzip data end too soon");
  if (status != Z_OK || count < 0) fail("the gzip data are damaged");
  buffer_.resize(kept + count);
  if (utf16_low_byte_) narrow_from(kept);
  return buffer_.size() > kept;
}

void LineReader::narrow_from(std::size_t first) {
  if ((buffer_.size() - first) % 2 != 0) fail("the file is truncated within a UTF-16 character");
  std::size_t end = first;
  for (std::size_t unit = first; unit < buffer_.size(); unit += 2) {
    const auto low = static_cast<unsigned char>(buffer_[unit + *utf16_low_byte_]);
    const bool ascii = buffer_[unit + 1 - *utf16_low_byte_] == 0 && low < 0x80;
    buffer_[end++] = ascii ? static_cast<char>(low) : '?';
  }
  buffer_.resize(end);
}

}  // namespace warpcheck::formats
