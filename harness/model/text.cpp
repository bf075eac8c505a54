#include "model/text.hpp"
#include "model/arguments.hpp"
#include "text/join.hpp"

#include <fmt/core.h>

#include <cctype>
#include <cmath>

namespace warpcheck {
namespace {

constexpr int64_t longest_list = 16;
constexpr int64_t window = 8;

template <class Entry>
std::string list_of(int64_t size, int64_t focus, Entry entry) {
  const bool cut = size > longest_list;
  const int64_t first = cut ? Range{0, size - window}.clamp(focus - 2) : 0;
  const int64_t last = cut ? first + window : size;
  std::vector<std::string> entries;
  if (first > 0) entries.push_back(fmt::format("({} more)", first));
  for (int64_t i = first; i < last; ++i) entries.push_back(entry(i));
  if (last < size) entries.push_back(fmt::format("({} more)", size - last));
  return fmt::format("[{}]", join(entries, ", "));
}

/// Letters added, dropped, changed or swapped. Case does not count.
std::size_t slips(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
           std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector fewest(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& here = fewest[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      here = std::min({fewest[i - 1][j] + 1, fewest[i][j - 1] + 1,
                       fewest[i - 1][j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
        here = std::min(here, fewest[i - 2][j - 2] + 1);
    }
  }
  return fewest.back().back();
}

}  // namespace

std::string number(double value, Scalar type) {
  if (std::isnan(value)) return "NaN";
  if (value == 0) return "0";
  if (is_integer(type)) return fmt::format("{:.0f}", value);
  return type == Scalar::f32 ? fmt::format("{}", static_cast<float>(value))
                             : fmt::format("{}", value);
}

std::string list(std::span<const double> values, Scalar type, int64_t focus) {
  return list_of(std::ssize(values), focus, [&](int64_t i) { return number(values[i], type); });
}

std::string list(std::span<const int64_t> indices, int64_t added) {
  return list_of(std::ssize(indices), 0,
                 [&](int64_t i) { return std::to_string(indices[i] + added); });
}

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void ArraysText::add(std::string_view name, std::span<const double> values) {
  const int64_t nonzeros = std::ssize(values) - std::ranges::count(values, 0.0);
  if (values.size() <= 4 || nonzeros > window || 2 * nonzeros >= std::ssize(values)) {
    const auto first = std::ranges::find_if(values, [](double value) { return value != 0; });
    text_ += fmt::format(", {} = {}", name, list(values, type_, first - values.begin()));
    return;
  }
  if (nonzeros == 0) {
    text_ += fmt::format(", {} all 0", name);
    return;
  }
  left_out_zeros_ = true;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] != 0) text_ += fmt::format(", {}[{}] = {}", name, i, number(values[i], type_));
  }
}

std::string shell_quoted(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=.,/:@").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string quoted = "'";
  for (const unsigned char c : word) {
    if (std::iscntrl(c) != 0) {
      quoted += fmt::format("'$'\\x{:02x}''", c);
    } else {
      quoted += c == '\'' ? std::string("'\\''") : std::string(1, static_cast<char>(c));
    }
  }
  return quoted + "'";
}

std::string indented(const std::string& text, int spaces) {
  std::string lines;
  for (const unsigned char c : text) {
    if (lines.empty() || lines.back() == '\n') lines.append(spaces, ' ');
    const bool control = (c < ' ' && c != '\n' && c != '\t') || c == 0x7f;
    lines += control ? fmt::format("\\x{:02x}", c) : std::string(1, static_cast<char>(c));
  }
  return lines.empty() || lines.back() == '\n' ? lines : lines + '\n';
}

std::optional<std::string> suggestion(std::string_view word,
                                      const std::vector<std::string>& names) {
  const auto slips_to = [&](const std::string& name) { return slips(word, name); };
  const auto nearest = std::ranges::min_element(names, {}, slips_to);
  if (nearest == names.end() || slips_to(*nearest) > 1 + word.size() / 5) return std::nullopt;
  return fmt::format("did you mean \"{}\"?", *nearest);
}

}  // namespace warpcheck
