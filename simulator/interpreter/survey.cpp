#include "interpreter/survey.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <warpcheck/protocol/coverage.hpp>

#include "instruments/mutants.hpp"
#include "instruments/outline.hpp"
#include "interpreter/decoder.hpp"
#include "ptx/error.hpp"
#include "report/findings.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

using protocol::DeviceFunction;
using protocol::Mark;

std::string_view wanted_survey() {
  const char* const value = std::getenv(protocol::variable::survey);
  return value != nullptr ? value : "";
}

/// On one line, with single spaces.
std::string tidied(std::string_view statement) {
  std::string tidy;
  for (const char c : statement) {
    if (c > ' ' || !tidy.ends_with(' ')) tidy += std::max(c, ' ');
  }
  return tidy;
}

/// The user's lines behind a statement, the innermost of an inlined call first. Code that is all
/// the toolkit's has none, and code compiled without line numbers has those of its PTX.
std::vector<Mark> marks_of(const ptx::Statement& statement, const ptx::Body& body,
                           const ptx::Unit& unit, std::vector<std::string>& files) {
  std::vector<Mark> marks;
  const auto mark = [&](std::string_view file, std::uint64_t line) {
    const std::size_t index = std::ranges::find(files, file) - files.begin();
    if (index == files.size()) files.emplace_back(file);
    marks.push_back({0, static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(line)});
  };
  if (unit.files.empty()) mark("", statement.ptx_line);
  for (auto index = statement.position; index; index = body.positions[*index].inlined_at) {
    const ptx::Position& position = body.positions[*index];
    const auto file = unit.files.find(position.file);
    if (file == unit.files.end() || position.line == 0 || is_library_file(file->second)) continue;
    mark(file->second, position.line);
  }
  return marks;
}

void add_marks(const ptx::Body& body, const Outline& outline, const ptx::Unit& unit,
               DeviceFunction& function) {
  std::set<std::array<std::uint32_t, 3>> known;
  // For each statement, its innermost line with the counter of the threads that execute it.
  std::vector<Mark> own(body.statements.size());
  for (std::size_t i = 0; i < body.statements.size(); ++i) {
    const Outline::Site& site = outline.sites[i];
    const std::vector<Mark> marks = marks_of(body.statements[i], body, unit, function.files);
    if (marks.empty()) continue;
    own[i] = {site.guard.value_or(site.block), marks[0].file, marks[0].line};
    if (site.guard) function.branches.push_back(own[i]);
    for (const Mark& mark : marks) {
      if (!known.insert({site.block, mark.file, mark.line}).second) continue;
      function.lines.push_back({site.block, mark.file, mark.line});
    }
  }
  if (wanted_survey() != "mutants") return;
  // Mutants go by their index, so those in the toolkit's own code are listed too, with no line.
  for (const Mutant& mutant : mutants_of(body)) {
    function.mutants.push_back(own[mutant.statement]);
    function.changes.push_back(
        text(mutant.change, ": ", tidied(body.statements[mutant.statement].text)));
  }
}

class Survey {
 public:
  explicit Survey(const Module& module) : module_(module) {}

  void send() {
    for (const Module::Symbol& symbol : module_.symbols()) {
      if (symbol.function == nullptr || outlines_.contains(symbol.function)) continue;
      const ptx::Body body = parse_body(*symbol.function);
      const Outline& outline =
          outlines_.try_emplace(symbol.function, *symbol.function, body).first->second;
      DeviceFunction function{.id = outline.id,
                              .counters = outline.counters,
                              .is_kernel = symbol.function->is_kernel,
                              .name = demangle(symbol.function->name)};
      add_marks(body, outline, symbol.file->unit, function);
      functions_.emplace_back(&symbol, std::move(function));
    }
    for (auto& [symbol, function] : functions_) {
      Digest digest;
      std::set<const Module::Symbol*> seen;
      follow(*symbol, digest, seen, function.callees);
      function.fingerprint = digest.value();
      send_record(std::move(function));
    }
  }

 private:
  /// Adds a function or a variable to the digest, with all that it names.
  void follow(const Module::Symbol& symbol, Digest& digest, std::set<const Module::Symbol*>& seen,
              std::vector<std::uint64_t>& callees) const {
    std::vector<std::string_view> names;
    if (symbol.function != nullptr) {
      const Outline& outline = outlines_.at(symbol.function);
      digest << outline.digest;
      if (!seen.empty()) callees.push_back(outline.id);
      names = outline.outside_names;
    } else {
      const std::vector<std::uint8_t>& initial = symbol.variable->initial;
      digest << symbol.variable->bytes
             << std::string_view(reinterpret_cast<const char*>(initial.data()), initial.size());
      for (const ptx::Relocation& to : symbol.variable->relocations) names.push_back(to.symbol);
    }
    seen.insert(&symbol);
    for (const std::string_view name : names) {
      // Strings and prototypes are numbered through the file, and known by their content alone.
      if (name.starts_with("_Z")) digest << demangle(name);
      const Module::Symbol* const named = module_.find(*symbol.file, name);
      if (named != nullptr && !seen.contains(named)) follow(*named, digest, seen, callees);
    }
  }

  const Module& module_;
  std::map<const ptx::Function*, Outline> outlines_;
  std::vector<std::pair<const Module::Symbol*, DeviceFunction>> functions_;
};

}  // namespace

bool survey_is_wanted() { return !wanted_survey().empty(); }

void send_survey(const Module& module) {
  try {
    Survey(module).send();
  } catch (const ptx::Error& error) {
    cannot_run(text("the simulator cannot read the program's device code: ", error.what()));
  }
}

}  // namespace warpcheck::sim
