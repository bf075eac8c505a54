#include "engine/verdict.hpp"

#include <fmt/core.h>

#include <bit>
#include <cctype>
#include <cmath>

#include "engine/expect.hpp"
#include "engine/own_mathematics.hpp"
#include "model/text.hpp"
#include "operands/description.hpp"
#include "operands/outputs.hpp"

namespace warpcheck {
namespace {

using Demand = Expectation::Demand;

constexpr int most_of_a_kind = 3;

/// Of many of a kind, the first ones stay, and the last, which may be what ended the process.
void add(Trial& trial, Finding finding) {
  int seen = 0;
  std::erase_if(trial.findings, [&](const Finding& earlier) {
    return earlier.kind == finding.kind && ++seen >= most_of_a_kind;
  });
  trial.findings.push_back(std::move(finding));
}

bool holds_number(const std::string& text, int64_t wanted) {
  const std::string digits = std::to_string(wanted);
  const auto digit_at = [&](std::size_t i) {
    return i < text.size() && std::isdigit(static_cast<unsigned char>(text[i])) != 0;
  };
  for (auto at = text.find(digits); at != std::string::npos; at = text.find(digits, at + 1)) {
    if (!digit_at(at - 1) && !digit_at(at + digits.size())) return true;
  }
  return false;
}

void judge_refusal(Trial& trial, const Contract& contract, int64_t index_base) {
  const Demand demand = trial.expectation.demand;
  const std::string& reason = trial.expectation.reason;
  const std::optional<int64_t> row = trial.expectation.named_row;
  if (!trial.refusal) {
    if (demand == Demand::refusal) {
      add(trial, {Kind::not_refused, reason + ", yet the subject did not throw"});
    }
  } else if (demand == Demand::result) {
    add(trial, {Kind::refused, "the subject threw on a valid input: " + *trial.refusal});
  } else if (row && !holds_number(*trial.refusal, *row + index_base)) {
    const bool from_zero = holds_number(*trial.refusal, *row);
    if (from_zero && !contract.has("names_rows_from_index_base")) return;
    const std::string name =
        from_zero ? fmt::format(" from the index base, as {}", *row + index_base) : "";
    add(trial, {Kind::not_refused, fmt::format("{}, but the refusal does not name that row{}: {}",
                                               reason, name, *trial.refusal)});
  }
}

Finding about(const Expectation& expected, std::size_t entry, Kind kind, std::string message) {
  const Output& output = expected.output_of(entry);
  return {.kind = kind,
          .message = std::move(message),
          .array = output.array(),
          .index = output.is_sparse()
                       ? std::nullopt
                       : std::optional<int64_t>((entry - output.first) / output.width)};
}

Finding non_finite_finding(const Trial& trial, const Contract& contract, const std::string& entries,
                           std::size_t first, const std::vector<protocol::FirstNan>& first_nans) {
  const double value = (*trial.output)[first];
  Finding finding = about(trial.expectation, first, Kind::non_finite,
                          fmt::format("{} is {}", entries, number(value, contract.value)));
  if (!first_nans.empty()) {
    const Finding origin = finding_of(first_nans.front());
    finding.message += "\n" + origin.message;
    finding.file = origin.file;
    finding.line = origin.line;
    finding.kernel = origin.kernel;
  } else if (std::isnan(value) && trial.findings.empty()) {
    finding.message +=
        " (outputs, guards, ignored entries and fresh managed or pinned memory start as NaN)";
  }
  return finding;
}

void judge_entries(Trial& trial, const Problem& problem, const Contract& contract,
                   const std::vector<protocol::FirstNan>& first_nans) {
  const auto is_finite = [](double entry) { return std::isfinite(entry); };
  if (std::ranges::all_of(*trial.output, is_finite) &&
      !mismatch_of(problem, contract, trial.expectation, *trial.output))
    return;
  // An entry that is reported here is not judged again.
  Expectation rest = trial.expectation;
  reference::Solution& solution = rest.solution;
  Vector output = *trial.output;
  std::vector<std::size_t> unwritten;
  std::vector<std::size_t> non_finite;
  for (std::size_t i = 0; i < output.size(); ++i) {
    if (std::isfinite(output[i])) continue;
    if (trial.unwritten[i]) {
      unwritten.push_back(i);
    } else if (!std::isinf(solution.bound[i]) || rest.output_of(i).operand->has("judged")) {
      non_finite.push_back(i);
    } else {
      output[i] = static_cast<double>(solution.value[i]);
    }
    solution.bound[i] = std::numeric_limits<long double>::infinity();
  }
  const auto entries = [&](const std::vector<std::size_t>& all) {
    return rest.name_of(all[0]) +
           (all.size() > 1 ? fmt::format(" (and {} more)", all.size() - 1) : "");
  };

  if (!unwritten.empty())
    add(trial, about(rest, unwritten[0], Kind::unwritten_output,
                     entries(unwritten) + " was never written"));
  if (!non_finite.empty())
    add(trial, non_finite_finding(trial, contract, entries(non_finite), non_finite[0], first_nans));
  if (const auto message = mismatch_of(problem, contract, rest, output)) {
    const Comparison comparison = compare(solution, output);
    Finding finding = about(rest, comparison.worst, Kind::wrong_value, *message);
    if (comparison.wrong == 0) finding.index.reset();
    add(trial, finding);
    trial.error_over_bound = comparison.ratio;
  }
}

/// It sees only outputs that are whole, and indices that it can follow.
std::optional<Finding> ask_predicate(const Trial& trial, const Problem& problem,
                                     const Contract& contract, const Outputs& written) {
  const Expectation& expected = trial.expectation;
  std::string array;
  for (const Output& output : expected.outputs) {
    const Operand& operand = *output.operand;
    if (operand.has("judged") && array.empty()) array = operand.name;
    if (!operand.has("judged") || !operand.has("into")) continue;
    const int64_t size = problem.size(operand["into"]);
    for (std::size_t i = output.first; i < output.first + output.count; ++i) {
      const double index = (*trial.output)[i];
      if (0 <= index && index < static_cast<double>(size)) continue;
      return about(expected, i, Kind::wrong_value,
                   fmt::format("{} is {}, outside the {} {}", expected.name_of(i), index, size,
                               operand["into"]));
    }
  }
  const auto objection = contract.own_mathematics->judge(problem, contract, written);
  if (!objection) return std::nullopt;
  return Finding{.kind = Kind::wrong_value, .message = *objection, .array = array};
}

void judge_outputs(Trial& trial, const Problem& problem, const Contract& contract,
                   const Arguments& sent, const Exchange& exchange) {
  const Outputs& written = *exchange.reply->outputs;
  Entries entries = read_entries(problem, contract, sent, trial.expectation.outputs, written);
  for (Finding& finding : entries.findings) {
    trial.beyond_bounds = trial.beyond_bounds || is_about_output(finding.kind);
    add(trial, std::move(finding));
  }
  if (!entries.readable) return;
  trial.output = std::move(entries.values);
  trial.unwritten = std::move(entries.unwritten);
  judge_entries(trial, problem, contract,
                protocol::records_of<protocol::FirstNan>(exchange.records));

  if (contract.own_mathematics && std::ranges::none_of(trial.kinds(), is_about_output)) {
    const std::optional<Finding> objection = ask_predicate(trial, problem, contract, written);
    if (objection) add(trial, *objection);
    trial.beyond_bounds = objection.has_value();
  }
  for (const Operand& result : problem.operation().results) {
    if (trial.findings.empty()) break;
    const auto got = std::get<BlockMatrix>(read_result(problem, result, contract, written));
    trial.patterns.push_back(describe_pattern(result, got, sent.integer("index_base")));
  }
}

/// The simulator knows bytes, and the call knows what an element is.
Finding with_index(Finding finding, const Arguments& arguments) {
  const auto array = std::ranges::find(arguments.arrays, finding.array, &Array::name);
  if (array == arguments.arrays.end() || !finding.offset) return finding;
  finding.index = *finding.offset >> std::countr_zero(size_of(array->type) * array->width);
  return finding;
}

Warning warning_of(protocol::Warning warning) {
  warning.process = {};
  std::string topic = fmt::format("{} in {}", name_of(warning.kind), warning.kernel);
  if (warning.memory) topic += " on " + warning.memory->array;
  return {topic, describe(warning)};
}

}  // namespace

Trial judge(const Problem& problem, const Contract& contract, PreparedCall call,
            const Exchange& exchange) {
  Trial trial{.expectation = std::move(call.expectation), .printed = exchange.printed};
  const std::optional<Reply>& reply = exchange.reply;
  const Arguments& arguments = call.request.arguments;
  using protocol::records_of;
  for (protocol::Finding& found : records_of<protocol::Finding>(exchange.records)) {
    found.process = {};
    add(trial, with_index(finding_of(found), arguments));
  }
  for (const auto& warning : records_of<protocol::Warning>(exchange.records)) {
    trial.warnings.push_back(warning_of(warning));
  }
  for (const auto& lack : records_of<protocol::Unsupported>(exchange.records))
    trial.reason = lack.message;
  trial.stores = records_of<protocol::Store>(exchange.records);
  if (reply && !reply->error.empty()) trial.reason = "the harness failed: " + reply->error;
  const bool cut_short = !trial.reason.empty() || trial.kinds().contains(Kind::hang);
  trial.cost_a_worker = cut_short || !reply || reply->sticky;

  if (!cut_short && !reply) add(trial, {Kind::crash, "the process " + exchange.ending});
  if (!cut_short && reply) {
    trial.refusal = reply->refusal;
    // A failed call is a fair way to find out that an input must be refused.
    const bool excused =
        reply->refusal && trial.expectation.demand != Demand::result && !reply->sticky;
    if (reply->cuda_error.code != cudaSuccess && !excused &&
        !trial.kinds().contains(Kind::cuda_error)) {
      add(trial, {Kind::cuda_error, "the call left " + reply->cuda_error.text});
      if (reply->cuda_error.code == cudaErrorMisalignedAddress)
        add(trial, {Kind::misaligned, "a kernel made a misaligned access"});
    }
    judge_refusal(trial, contract, arguments.integer("index_base"));
    const bool owes_result = !reply->refusal && trial.expectation.demand != Demand::refusal;
    for (const Finding& finding : reply->findings) {
      if (owes_result || finding.kind != Kind::wrong_value) add(trial, finding);
    }
    if (reply->outputs && owes_result) judge_outputs(trial, problem, contract, arguments, exchange);
  }

  if (!trial.findings.empty()) {
    trial.state = Trial::State::failed;
  } else if (cut_short) {
    trial.state = Trial::State::blocked;
  } else if (call.request.no_apply) {
    trial.state = Trial::State::unjudged;
    trial.reason = "no call has a result";
  } else if (const Expectation& expected = trial.expectation; expected.unjudged > 0) {
    trial.unjudged_systems = trial.refusal ? expected.systems : expected.unjudged;
    if (trial.unjudged_systems < expected.systems) return trial;
    trial.state = Trial::State::unjudged;
    trial.reason = fmt::format("the problem is {}", why_unjudged);
  }
  return trial;
}

}  // namespace warpcheck
