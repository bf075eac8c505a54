#include "cli/export.hpp"

#include <fmt/core.h>

#include "cases/case_file.hpp"
#include "cases/files.hpp"
#include "cli/reproducer.hpp"
#include "formats/input_error.hpp"
#include "formats/matrix_market.hpp"

namespace warpcheck {
namespace {

/// Under a contract that covers the case, in the types that it was found with.
std::pair<Case, std::vector<PreparedCall>> lay_out(const CaseFile& file, const SavedCase& saved,
                                                   const std::string& source) {
  Contract contract{saved.operation->name(), file.value_type, file.index_type};
  contract.limits["block_sizes"] = {1, 1024};
  contract.accepted = any_memory;
  std::string reason;
  for (const Features& features : saved.operation->widest_features()) {
    contract.features = features;
    contract.features.insert({"empty_problems", "unaligned_pointers", "any_stream",
                              "refuses_null_pointers", "refuses_invalid_sizes",
                              "refuses_invalid_pattern"});
    Case calls = fitted(saved.calls, contract);
    // The reproducer is a function, which it calls and waits for.
    for (Call& call : calls) call.no_wait = call.no_apply = false;
    auto prepared = prepare(calls, contract);
    if (prepared.index() == 0) return {std::move(calls), std::move(std::get<0>(prepared))};
    reason = std::get<Expectation>(prepared).reason;
  }
  throw InputError(fmt::format("{}: has no expected result: {}", source, reason));
}

}  // namespace

std::filesystem::path export_cases(const std::filesystem::path& case_file,
                                   const std::filesystem::path& folder) {
  const CaseFile file = read_case_file(case_file);
  std::filesystem::path stem =
      folder / file_stem(file.name.empty() ? case_file.stem().string() : file.name);
  const auto numbered = [](const std::string& text, const char* word, std::size_t i,
                           std::size_t count) {
    return count == 1 ? text : fmt::format("{}-{}{}", text, word, i + 1);
  };
  for (std::size_t c = 0; c < file.cases.size(); ++c) {
    const auto [calls, prepared] = lay_out(file, file.cases[c], case_file);
    if (std::ranges::any_of(calls, [](const Call& call) { return call.problem->huge(); })) {
      throw InputError(case_file.string() +
                       ": is a recipe for a huge case, and too large to export");
    }
    const std::string case_stem = numbered(stem, "case", c, file.cases.size());
    write_atomically(case_stem + ".cu", reproducer(file, prepared));
    for (std::size_t i = 0; i < calls.size(); ++i) {
      const std::string call_stem = numbered(case_stem, "call", i, calls.size());
      const Operands operands = calls[i].problem->operands();
      formats::write_matrix(call_stem + "-A.mtx", operands.a);
      for (const Operands::Vector& vector : operands.vectors) {
        formats::write_vector(fmt::format("{}-{}.mtx", call_stem, vector.name), vector.values);
      }
      const auto& expected = prepared[i].expectation.solution.value;
      if (!expected.empty())
        formats::write_vector(call_stem + "-expected.mtx", {expected.begin(), expected.end()});
    }
  }
  return stem;
}

}  // namespace warpcheck
