#include "cli/export.hpp"

#include <fmt/core.h>

#include "cases/case_file.hpp"
#include "cases/files.hpp"
#include "cli/reproducer.hpp"
#include "formats/input_error.hpp"
#include "formats/matrix_market.hpp"
#include "operands/description.hpp"
#include "session/subjects.hpp"
#include "worker/registry.hpp"

namespace warpcheck {
namespace {

/// A contract that covers the case as it is laid out, in the types that it was found with.
Contract widest_contract(const CaseFile& file, const Problem& problem) {
  const Operation& operation = problem.operation();
  Contract contract{operation.name, file.value_type, file.index_type};
  contract.limits["block_sizes"] = {1, 1024};
  contract.accepted = any_memory;
  contract.features = {"any_stream",
                       "empty_problems",
                       "halo",
                       "ignores_corners",
                       "refuses_invalid_pattern",
                       "refuses_invalid_sizes",
                       "refuses_missing_diagonal",
                       "refuses_null_pointers",
                       "refuses_singular",
                       "refuses_zero_pivot",
                       "tall_matrices",
                       "unaligned_pointers",
                       "unsorted_columns"};
  for (const auto* operands : {&operation.flags, &operation.strides, &operation.scalars}) {
    for (const Operand& operand : *operands) contract.features.insert(operand["freed_by"]);
  }
  for (const std::string& flag : problem.flags) contract.features.insert(operation[flag]["always"]);
  contract.features.insert(file.storage.begin(), file.storage.end());
  contract.limits["slice_height"].lo = std::max<int64_t>(file.slice_height, 1);
  contract.features.erase("");
  return contract;
}

std::pair<Case, std::vector<PreparedCall>> lay_out(Contract contract, Case calls,
                                                   const std::string& source) {
  calls = fitted(std::move(calls), contract);
  // The reproducer is a function, which it calls and waits for.
  for (Call& call : calls) call.no_wait = call.no_apply = false;
  auto prepared = prepare(calls, contract);
  if (prepared.index() != 0) {
    contract.features.insert(calls[0].problem.operation().widest_call);
    contract.features.erase("");
    prepared = prepare(calls, contract);
  }
  if (const auto* left_out = std::get_if<Expectation>(&prepared))
    throw InputError(fmt::format("{}: has no expected result: {}", source, left_out->reason));
  return {std::move(calls), std::move(std::get<0>(prepared))};
}

/// The one that the file names or, failing that, the first of its operation.
const SubjectInfo& author_of(const CaseFile& file, const SavedCase& saved,
                             const std::vector<SubjectInfo>& subjects, const std::string& source) {
  const SubjectInfo* found = nullptr;
  for (const SubjectInfo& subject : subjects) {
    if (!subject.contract.own_mathematics || !saved.is_of(*subject.operation)) continue;
    if (found == nullptr || subject.name == file.subject) found = &subject;
  }
  if (found != nullptr) return *found;
  throw InputError(source + ": its subject has a reference of its own; name that source file too");
}

void write_matrix_market(const std::string& stem, const Problem& problem,
                         const Expectation& expected, std::vector<std::string>& written) {
  const Operation& operation = problem.operation();
  const auto file = [&](const std::string& name) {
    return written.emplace_back(fmt::format("{}-{}.mtx", stem, name));
  };
  if (operation.as_matrix) formats::write_matrix(file("A"), operation.as_matrix(problem));
  for (const Operand& a : operation.matrices) {
    const std::string name = a.name.empty() ? "A" : a.name;
    BlockMatrix matrix = problem.matrix(a.name);
    formats::write_matrix(file(name), matrix);
    if (!operation.complex) continue;
    matrix.values = problem[a.field("values_imag")];
    formats::write_matrix(file(name + "_imag"), matrix);
  }
  for (const Operand& array : operation.arrays) {
    if (problem.has(array.name) && !is_in_shown_matrix(operation, array))
      formats::write_vector(file(array.name), problem[array.name]);
  }
  for (const Output& output : expected.outputs) {
    if (output.count == 0 || output.operand->has("judged")) continue;
    const std::string name =
        expected.outputs.size() > 1 ? "expected-" + output.operand->name : "expected";
    const auto entries = std::span(expected.solution.value).subspan(output.first, output.count);
    BlockMatrix result = output.pattern;
    result.values.assign(entries.begin(), entries.end());
    output.is_sparse() ? formats::write_matrix(file(name), result)
                       : formats::write_vector(file(name), result.values);
  }
}

}  // namespace

std::vector<std::string> export_cases(const std::filesystem::path& case_file,
                                      const Options& options) {
  std::optional<Modules> modules;
  std::vector<SubjectInfo> subjects;
  if (!options.files.empty() || !declared_subjects().empty())
    subjects = find_subjects(modules.emplace(options), options);
  const CaseFile file = read_case_file(case_file, operations_of(subjects));
  const std::filesystem::path folder = options.out;
  const std::filesystem::path stem =
      folder / file_stem(file.name.empty() ? case_file.stem().string() : file.name);
  const auto numbered = [](const std::string& text, const char* word, std::size_t i,
                           std::size_t count) {
    return count == 1 ? text : fmt::format("{}-{}{}", text, word, i + 1);
  };
  std::vector<std::string> written;
  for (std::size_t c = 0; c < file.cases.size(); ++c) {
    const Problem& first = file.cases[c].calls[0].problem;
    const Contract contract = file.own_reference || !first.operation().expect
                                  ? author_of(file, file.cases[c], subjects, case_file).contract
                                  : widest_contract(file, first);
    const auto [calls, prepared] = lay_out(contract, file.cases[c].calls, case_file);
    if (is_huge(calls)) {
      throw InputError(case_file.string() +
                       ": is a recipe for a huge case, and too large to export");
    }
    const std::string case_stem = numbered(stem, "case", c, file.cases.size());
    write_atomically(written.emplace_back(case_stem + ".cu"),
                     reproducer(file, contract, first.operation(), prepared));
    for (std::size_t i = 0; i < calls.size(); ++i) {
      write_matrix_market(numbered(case_stem, "call", i, calls.size()), calls[i].problem,
                          prepared[i].expectation, written);
    }
  }
  return written;
}

}  // namespace warpcheck
