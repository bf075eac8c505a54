#include "coverage/source_coverage.hpp"

#include <fmt/core.h>

#include <cinttypes>
#include <cstdio>
#include <set>
#include <sstream>

#include "cases/files.hpp"
#include "formats/input_error.hpp"
#include "model/text.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace {

/// The file for the records that genhtml refuses, true though they are. They cannot be comments,
/// which lcov 2.0 refuses in turn.
std::filesystem::path omissions_of(std::filesystem::path lcov_file) {
  return lcov_file.replace_extension(".omitted");
}

}  // namespace

SourceCoverage::SourceCoverage(const DeviceCode& code, const Counts& counts) {
  for (const DeviceCode::Function& function : code.functions()) add(function, counts);
}

void SourceCoverage::add(const DeviceCode::Function& function, const Counts& counts) {
  if (function.lines.empty() || function.files[0].empty()) return;
  const auto count = [&](std::uint32_t counter) { return counts[function.first + counter]; };
  // A line that the compiler spread over several blocks ran as often as the busiest of them.
  std::map<std::pair<std::uint32_t, int>, std::uint64_t> busiest;
  for (const protocol::Mark& mark : function.lines) {
    std::uint64_t& most = busiest[{mark.file, mark.line}];
    most = std::max(most, count(mark.counter));
  }
  for (const protocol::Mark& mark : function.branches) {
    auto& branches = files_[function.files[mark.file]].branches[static_cast<int>(mark.line)];
    branches.insert(branches.end(), {count(mark.counter), count(mark.counter + 1)});
    std::uint64_t& most = busiest[{mark.file, mark.line}];
    most = std::max(most, count(mark.counter) + count(mark.counter + 1));
  }
  for (const auto& [place, most] : busiest) {
    files_[function.files[place.first]].lines[place.second] += most;
  }
  if (!function.is_kernel) return;
  // lcov ends a name at its first comma.
  std::string name = function.name;
  std::ranges::replace(name, ',', ';');
  Kernel& kernel = files_[function.files[function.lines[0].file]].kernels[name];
  kernel.line = static_cast<int>(function.lines[0].line);
  kernel.count += count(0);
}

void SourceCoverage::add(const std::filesystem::path& lcov_file) {
  constexpr unsigned most_guards = 1 << 20;
  const std::filesystem::path omissions = omissions_of(lcov_file);
  std::istringstream stream(text_of(lcov_file) + (exists(omissions) ? text_of(omissions) : ""));
  File* file = nullptr;
  for (std::string text; std::getline(stream, text);) {
    if (text.starts_with("SF:")) file = &files_[text.substr(3)];
    if (file == nullptr) continue;
    const std::string name = text.substr(text.find(',') + 1);
    int line = 0;
    unsigned guard = 0;
    unsigned side = 0;
    std::uint64_t count = 0;
    if (std::sscanf(text.c_str(), "FN:%d", &line) == 1) {
      file->kernels[name].line = line;
    } else if (std::sscanf(text.c_str(), "FNDA:%" SCNu64, &count) == 1) {
      file->kernels[name].count += count;
    } else if (std::sscanf(text.c_str(), "DA:%d,%" SCNu64, &line, &count) == 2) {
      file->lines[line] += count;
    } else if (std::sscanf(text.c_str(), "BRDA:%d,%u,%u,%" SCNu64, &line, &guard, &side, &count) >=
               3) {
      if (guard >= most_guards || side > 1) {
        throw InputError(fmt::format("{}: warpcheck did not write {}", lcov_file.string(), text));
      }
      std::vector<std::uint64_t>& branches = file->branches[line];
      branches.resize(std::max<std::size_t>(branches.size(), 2 * guard + 2));
      branches[2 * guard + side] += count;
    }
  }
}

CoverageSummary SourceCoverage::summary() const {
  CoverageSummary sum;
  for (const auto& [name, file] : files_) {
    sum.lines += std::ssize(file.lines);
    for (const auto& [line, count] : file.lines) sum.lines_covered += count > 0 ? 1 : 0;
    for (const auto& [line, counts] : file.branches) {
      sum.branches += std::ssize(counts);
      sum.branches_covered += std::ssize(counts) - std::ranges::count(counts, 0);
    }
    for (const auto& [kernel_name, kernel] : file.kernels) {
      if (kernel.count > 0) continue;
      std::ranges::replace(sum.never_launched.emplace_back(kernel_name), ';', ',');
    }
  }
  return sum;
}

std::vector<std::string> SourceCoverage::unreached_lines() const {
  std::vector<std::string> all;
  for (const auto& [name, file] : files_) {
    const auto runs = runs_of(file.lines, [](std::uint64_t count) { return count == 0; }, "-");
    if (!runs.empty()) all.push_back(fmt::format("{}: {}", name, join(runs, ", ")));
  }
  return all;
}

SourceCoverage::File SourceCoverage::File::take_what_genhtml_refuses() {
  File taken;
  // To genhtml, a line that ran has a branch that did. All may be in other instantiations.
  for (const auto& [line, count] : lines) {
    const auto found = branches.find(line);
    if (count > 0 && found != branches.end() && std::ranges::max(found->second) == 0)
      taken.branches.insert(branches.extract(found));
  }

  // To genhtml, a kernel ends where the next begins, and no line of it ran unless it did. A device
  // function may lie between the two.
  std::map<int, bool, std::greater<>> launched_at;
  for (const auto& [name, kernel] : kernels) launched_at[kernel.line] |= kernel.count > 0;
  std::set<int> refused;
  auto end = lines.end();
  for (const auto& [line, launched] : launched_at) {
    const auto first = lines.lower_bound(line);
    if (!launched && std::any_of(first, end, [](const auto& at) { return at.second > 0; })) {
      refused.insert(line);
    } else {
      end = first;
    }
  }
  for (const auto& named : kernels) {
    if (refused.contains(named.second.line)) taken.kernels.insert(named);
  }
  for (const auto& [name, kernel] : taken.kernels) kernels.erase(name);
  return taken;
}

std::string SourceCoverage::to_lcov(const std::string& name, const File& file) {
  SourceCoverage alone;
  alone.files_[name] = file;
  const CoverageSummary sum = alone.summary();
  std::string text = fmt::format("TN:\nSF:{}\n", name);
  for (const auto& [kernel, at] : file.kernels) text += fmt::format("FN:{},{}\n", at.line, kernel);
  for (const auto& [kernel, at] : file.kernels)
    text += fmt::format("FNDA:{},{}\n", at.count, kernel);
  text += fmt::format("FNF:{}\nFNH:{}\n", file.kernels.size(),
                      file.kernels.size() - sum.never_launched.size());
  for (const auto& [line, counts] : file.branches) {
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const bool reached = counts[i] + counts[i ^ 1] > 0;
      text += fmt::format("BRDA:{},{},{},{}\n", line, i / 2, i % 2,
                          reached ? std::to_string(counts[i]) : "-");
    }
  }
  text += fmt::format("BRF:{}\nBRH:{}\n", sum.branches, sum.branches_covered);
  for (const auto& [line, count] : file.lines) text += fmt::format("DA:{},{}\n", line, count);
  return text + fmt::format("LF:{}\nLH:{}\nend_of_record\n", sum.lines, sum.lines_covered);
}

void SourceCoverage::publish(Report& report, const std::filesystem::path& folder) const {
  std::string text;
  std::string omitted_text;
  for (const auto& [name, whole] : files_) {
    File file = whole;
    const File omitted = file.take_what_genhtml_refuses();
    text += to_lcov(name, file);
    if (!omitted.kernels.empty() || !omitted.branches.empty())
      omitted_text += to_lcov(name, omitted);
  }
  write_atomically(folder / file_name, text);
  write_atomically(omissions_of(folder / file_name), omitted_text);
  report.coverage = summary();
}

}  // namespace warpcheck
