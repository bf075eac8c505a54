#include "report/html_drawings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "model/text.hpp"
#include "report/markup.hpp"

namespace warpcheck {
namespace {

/// A mark beside the colour, for those who cannot tell red from green.
struct Look {
  std::string_view style;
  std::string_view mark;
};

Look look_of(const Tally& tally) {
  if (tally.failed == 0) return {"pass", "&#10003;"};
  return tally.passed == 0 ? Look{"fail", "&#10007;"} : Look{"mixed", "!"};
}

std::string attributes(const std::string& what, const Tally& tally) {
  return fmt::format(R"(class="{}" title="{}: {} passed, {} failed")", look_of(tally).style, what,
                     tally.passed, tally.failed);
}

std::string figure(std::string_view style, const std::string& caption, const std::string& body) {
  return fmt::format(
      R"(<figure class="{}"><figcaption>{}</figcaption><div class="scroll">{}</div></figure>)"
      "\n",
      style, caption, body);
}

std::string draw_shapes(const PassMaps& maps) {
  std::set<int64_t> heights;
  std::set<int64_t> widths;
  for (const auto& [shape, tally] : maps.shapes) {
    heights.insert(shape.first);
    widths.insert(shape.second);
  }
  std::string rows = "<tr><th></th>";
  for (const int64_t n_eqn : widths) rows += fmt::format("<th>{}</th>", n_eqn);
  for (const int64_t n_var : heights) {
    rows += fmt::format("</tr>\n<tr><th>{}</th>", n_var);
    for (const int64_t n_eqn : widths) {
      const auto cell = maps.shapes.find({n_var, n_eqn});
      rows += cell == maps.shapes.end()
                  ? "<td></td>"
                  : fmt::format("<td {}>{}</td>",
                                attributes(fmt::format("{}x{}", n_var, n_eqn), cell->second),
                                look_of(cell->second).mark);
    }
  }
  return figure("shapes", "Block shapes: nVar down, nEqn across",
                "<table>" + rows + "</tr></table>");
}

/// Neighbouring sizes that fare alike are shown as one range.
std::string draw_sizes(const PassMaps& maps) {
  std::string ranges;
  for (auto next = maps.sizes.begin(); next != maps.sizes.end();) {
    auto [first, tally] = std::pair<int64_t, Tally>(*next++);
    int64_t last = first;
    for (; next != maps.sizes.end() && next->first == last + 1 &&
           look_of(next->second).style == look_of(tally).style;
         ++next, ++last) {
      tally += next->second;
    }
    const std::string range =
        first == last ? std::to_string(first) : fmt::format("{}&#8211;{}", first, last);
    ranges +=
        fmt::format("<li {}>{} {}</li>\n", attributes(range, tally), look_of(tally).mark, range);
  }
  return figure("sizes", "Sizes: " + escaped(maps.size_name), "<ul>" + ranges + "</ul>");
}

std::string cell(const std::string& entry, std::string_view style) {
  if (entry == Picture::absent) return fmt::format(R"(<td class="{}"></td>)", style);
  return fmt::format(R"(<td class="{} {}">{}</td>)", style, entry == "0" ? "zero" : "value",
                     escaped(entry));
}

/// A line is drawn where a block begins.
bool begins_block(const std::vector<int64_t>& indices, std::size_t i, int64_t side) {
  return i == 0 || indices[i] != indices[i - 1] + 1 || (side > 1 && indices[i] % side == 0);
}

std::string draw_row(const Picture& picture, std::size_t i) {
  std::string cells = fmt::format("<th>{}</th>", picture.rows[i]);
  for (std::size_t j = 0; j < picture.columns.size(); ++j) {
    cells += cell(picture.entries[i][j],
                  begins_block(picture.columns, j, picture.n_eqn) ? "entry edge" : "entry");
  }
  bool any_wrong = false;
  for (const Picture::Vector& vector : picture.beside) {
    const bool wrong = std::ranges::count(vector.wrong, i) > 0;
    cells += cell(vector.entries[i], wrong ? "beside wrong" : "beside");
    any_wrong = any_wrong || wrong;
  }
  return fmt::format("<tr class=\"{}{}\">{}</tr>\n",
                     begins_block(picture.rows, i, picture.n_var) ? "edge" : "",
                     any_wrong ? " blamed" : "", cells);
}

}  // namespace

std::string draw(const PassMaps& maps) {
  if (maps.sizes.empty()) return {};
  return fmt::format(R"(<div class="maps">{}{}</div>
<p class="legend">Of the cases that ran there: <span class="pass">&#10003; all passed</span>
<span class="mixed">! some failed</span> <span class="fail">&#10007; all failed</span></p>
)",
                     maps.shapes.empty() ? "" : draw_shapes(maps), draw_sizes(maps));
}

std::string draw(const Picture& picture) {
  if (picture.rows.empty()) return {};
  std::string rows = "<tr><th></th>";
  for (const int64_t column : picture.columns) rows += fmt::format("<th>{}</th>", column);
  for (const Picture::Vector& vector : picture.beside)
    rows += fmt::format("<th>{}</th>", escaped(vector.name));
  rows += "</tr>\n";
  for (const Picture::Vector& vector : picture.above) {
    rows += fmt::format("<tr><th>{}</th>", escaped(vector.name));
    for (std::size_t j = 0; j < vector.entries.size(); ++j)
      rows += cell(vector.entries[j],
                   std::ranges::count(vector.wrong, j) > 0 ? "above wrong" : "above");
    rows += "</tr>\n";
  }
  for (std::size_t i = 0; i < picture.rows.size(); ++i) rows += draw_row(picture, i);

  std::string caption = fmt::format("The matrix, {} &#215; {}", picture.height, picture.width);
  if (picture.width == 0) caption = "The arrays, in " + counted(picture.height, "row");
  if (picture.n_var * picture.n_eqn > 1)
    caption += fmt::format(" in blocks of {} &#215; {}", picture.n_var, picture.n_eqn);
  if (std::ssize(picture.rows) < picture.height || std::ssize(picture.columns) < picture.width) {
    caption += fmt::format("; shown are {} and {}", counted(std::ssize(picture.rows), "row"),
                           counted(std::ssize(picture.columns), "column"));
  }
  return figure("picture", caption, "<table>" + rows + "</table>");
}

std::string draw_source(const Finding& finding) {
  constexpr int context = 3;
  std::error_code unknown;
  std::ifstream file;
  if (std::filesystem::is_regular_file(finding.file, unknown)) file.open(finding.file);
  std::string lines;
  std::string line;
  for (int number = 1; number - context <= finding.line && std::getline(file, line); ++number) {
    if (number + context < finding.line) continue;
    if (line.ends_with('\r')) line.pop_back();
    lines += fmt::format("<{0}>{1:5}  {2}</{0}>\n", number == finding.line ? "mark" : "span",
                         number, escaped(line));
  }
  return figure("source", fmt::format("{}:{}", escaped(finding.file), finding.line),
                lines.empty() ? "" : "<pre>" + lines + "</pre>");
}

}  // namespace warpcheck
