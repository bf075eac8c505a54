// The command `merge`.

#include <fmt/core.h>

#include <fstream>
#include <map>
#include <set>

#include <warpcheck/fuzz.hpp>

#include "cases/files.hpp"
#include "coverage/source_coverage.hpp"
#include "engine/known_failures.hpp"
#include "formats/input_error.hpp"
#include "fuzzing/corpus.hpp"
#include "model/text.hpp"
#include "report/publish.hpp"
#include "report/report_reader.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace {

namespace fs = std::filesystem;

struct Piece {
  fs::path folder;
  Report report;
};

fs::path report_file(const fs::path& path) {
  return fs::is_regular_file(path) ? path : path / "report.json";
}

/// What all shards of one run have in common.
std::string identity_of(const Report& report) {
  return fmt::format("a {}-shard `{} --seed {}{}`", report.shard.count, report.task, report.seed,
                     report.coverage && report.complete ? " --coverage" : "");
}

bool same_target(const Result& a, const Result& b) {
  return a.subject == b.subject && a.device == b.device && a.contract == b.contract;
}

/// In the order of their shards.
std::vector<Piece> read_pieces(const std::vector<std::string>& paths) {
  std::map<int, Piece> by_shard;
  for (const std::string& path : paths) {
    const fs::path file = report_file(path);
    Piece piece{file.parent_path(), read_json_report(file)};
    const Report& report = piece.report;
    if (!report.complete) throw InputError(file.string() + ": that shard did not finish");
    if (report.shard.index < 1 || report.shard.index > report.shard.count) {
      throw InputError(file.string() + ": its shard is not one of its count");
    }
    const Piece& first = by_shard.empty() ? piece : by_shard.begin()->second;
    if (identity_of(report) != identity_of(first.report)) {
      throw InputError(fmt::format("{} is of {}, but {} of {}", file.string(), identity_of(report),
                                   first.folder.string(), identity_of(first.report)));
    }
    if (!std::ranges::equal(report.results, first.report.results, same_target)) {
      throw InputError(fmt::format("{} and {} differ in their subjects, contracts or devices",
                                   file.string(), first.folder.string()));
    }
    if (report.kernels != first.report.kernels) {
      throw InputError(
          fmt::format("{} and {} are of different kernels", file.string(), first.folder.string()));
    }
    if (const int index = report.shard.index; !by_shard.emplace(index, std::move(piece)).second) {
      throw InputError(fmt::format("{}: shard {} is given twice", file.string(), index));
    }
  }
  if (by_shard.empty()) throw InputError("there is nothing to merge");

  const int count = by_shard.begin()->second.report.shard.count;
  std::vector<Piece> pieces;
  for (int index = 1; index <= count; ++index) {
    if (!by_shard.contains(index)) {
      throw InputError(fmt::format("shard {}/{} is missing; {} given", index, count,
                                   counted(std::ssize(by_shard), "shard")));
    }
    pieces.push_back(std::move(by_shard[index]));
  }
  return pieces;
}

void merge_into(std::optional<MutationScore>& sum, const std::optional<MutationScore>& part) {
  if (!part) return;
  if (!sum) sum.emplace();
  sum->mutants += part->mutants;
  sum->killed += part->killed;
  sum->survivors.insert(sum->survivors.end(), part->survivors.begin(), part->survivors.end());
}

void merge_into(std::vector<std::string>& lines, const std::vector<std::string>& more) {
  for (const std::string& line : more) {
    if (std::ranges::count(lines, line) == 0) lines.push_back(line);
  }
}

void merge_into(PassMaps& sum, const PassMaps& part) {
  for (const auto& [shape, tally] : part.shapes) sum.shapes[shape] += tally;
  for (const auto& [size, tally] : part.sizes) sum.sizes[size] += tally;
  if (!part.sizes.empty()) sum.size_name = part.size_name;
}

/// Copies the case, and makes the failure name the copy.
void move_case(Failure& failure, const Result& result, const fs::path& from, const fs::path& to) {
  if (failure.case_file.empty()) return;
  const fs::path name = fs::path(failure.case_file).filename();
  const fs::path file =
      save_numbered(to / "failures", file_stem(result.subject), text_of(from / "failures" / name))
          .first;
  failure.case_file = "failures" / file.filename();
  std::string& command = failure.replay_command;
  const std::size_t first = command.find(" replay ");
  const std::size_t last = command.find(name.string(), first);
  if (last == std::string::npos) return;
  const std::size_t end = std::min(command.find(' ', last), command.size());
  command.replace(first, end - first, " replay " + shell_quoted(file));
}

int64_t first_failure_of(const Result& result) {
  return result.progress ? result.progress->first_failure.value_or(INT64_MAX) : INT64_MAX;
}

Result join_results(std::vector<Piece>& pieces, std::size_t index, const fs::path& out) {
  std::ranges::stable_sort(pieces, {}, [&](const Piece& piece) {
    return first_failure_of(piece.report.results[index]);
  });
  const Result& first = pieces[0].report.results[index];
  const bool is_fuzz = pieces[0].report.task.starts_with("fuzz");
  Result sum{.subject = first.subject,
             .operation = first.operation,
             .device = first.device,
             .contract = first.contract};
  std::vector<Finding> shown;
  for (const auto& [folder, report] : pieces) {
    const Result& part = report.results[index];
    sum.cases += part.cases;
    sum.unjudged += part.unjudged;
    if (sum.reason.empty()) sum.reason = part.reason;
    sum.blocked = sum.blocked || part.blocked;
    merge_into(sum.warnings, part.warnings);
    merge_into(sum.notes, part.notes);
    merge_into(sum.modelled, part.modelled);
    for (const auto& [entry, count] : part.suppressed) sum.suppressed[entry] += count;
    merge_into(sum.mutation, part.mutation);
    merge_into(sum.maps, part.maps);
    // Every case is kept. As in one run, a check lists only those that have a new cause.
    for (Failure failure : part.failures) {
      move_case(failure, part, folder, out);
      bool is_new =
          is_fuzz && std::ranges::count(sum.failures, failure.case_file, &Failure::case_file) == 0;
      for (const Finding& cause : causes_among(failure.findings)) {
        const auto is_alike = [&](const Finding& other) { return are_alike(cause, other); };
        is_new = is_new || std::ranges::none_of(shown, is_alike);
      }
      shown.insert(shown.end(), failure.findings.begin(), failure.findings.end());
      if (is_new) sum.failures.push_back(std::move(failure));
    }
    if (part.verdict == Verdict::fail) sum.verdict = Verdict::fail;
  }
  if (sum.verdict != Verdict::fail && sum.cases > 0 && sum.reason.empty())
    sum.verdict = Verdict::pass;
  return sum;
}

/// Cases are named by their content, so the union is a copy.
void join_corpora(const std::vector<Piece>& pieces, const fs::path& corpus) {
  std::map<fs::path, std::set<std::string>> memories;
  for (const Piece& piece : pieces) {
    const fs::path from = piece.folder / "corpus";
    std::error_code absent;
    for (const auto& entry : fs::recursive_directory_iterator(from, absent)) {
      const fs::path& file = entry.path();
      const fs::path copy = corpus / file.lexically_relative(from);
      if (file.extension() == ".json" && !fs::exists(copy)) write_atomically(copy, text_of(file));
      if (file.filename() != KernelMemory::file_name) continue;
      std::ifstream stream(file);
      for (std::string line; std::getline(stream, line);) memories[copy].insert(line);
    }
  }
  for (const auto& [file, lines] : memories) {
    write_atomically(file, join(lines, "\n") + "\n");
  }
}

}  // namespace

Report merge(const std::vector<std::string>& folders, const Options& options,
             const std::string& corpus) {
  const fs::path out = options.out;
  const auto is_out = [&](const std::string& folder) {
    std::error_code absent;
    return fs::equivalent(report_file(folder), report_file(out), absent);
  };
  if (std::ranges::none_of(folders, is_out)) withdraw_reports(options);
  std::vector<Piece> pieces = read_pieces(folders);
  const Report& first = pieces[0].report;
  Report report{.gpu = first.gpu, .seed = first.seed, .complete = true, .task = first.task};
  SourceCoverage coverage;
  for (const Piece& piece : pieces) {
    merge_into(report.mutation, piece.report.mutation);
    if (piece.report.coverage) coverage.add(piece.folder / SourceCoverage::file_name);
  }
  if (first.coverage) coverage.publish(report, out);
  join_corpora(pieces, corpus.empty() ? out / "corpus" : fs::path(corpus));
  while (report.results.size() < pieces[0].report.results.size()) {
    report.results.push_back(join_results(pieces, report.results.size(), out));
  }

  write_reports(report, options);
  for (const Result& result : report.results) log_result(result, report.gpu, options);
  log_summary(report, options);
  return report;
}

}  // namespace warpcheck
